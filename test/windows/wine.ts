// Runs journey.ts on the Windows build of Bun, under Wine. Bun needs Wine 10, so that comes in a Debian 13 of its own.
import { copyFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import { crossCompile, fetchRuntime } from "../../scripts/cross-compile.ts";

const root = process.env.WINE_ROOT || "/var/cache/ai-memory-wine";
const stage = join(root, "stage");

if (process.platform !== "linux" || process.arch !== "x64" || process.getuid() !== 0) {
  throw new Error("This test needs Windows, or root on Debian or Ubuntu for x86-64.");
}
process.env.PATH += ":/usr/sbin:/sbin";

if (!existsSync(join(root, "ready"))) {
  if (!Bun.which("debootstrap", { PATH: process.env.PATH }) || !Bun.which("ip", { PATH: process.env.PATH })) {
    await $`apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq debootstrap iproute2`;
  }
  console.log(`Installing Wine in ${root}, once. It takes a few minutes and 1.4 GB.`);
  await $`debootstrap --variant=minbase --include=wine,wine64 trixie ${root}`.quiet();
  writeFileSync(join(root, "ready"), "");
}

rmSync(stage, { recursive: true, force: true });
mkdirSync(join(stage, "test/windows"), { recursive: true });
await crossCompile("windows-x64", join(stage, "dist/ai-memory.exe"));
copyFileSync(await fetchRuntime("windows-x64"), join(stage, "bun.exe"));
copyFileSync(join(import.meta.dir, "journey.ts"), join(stage, "test/windows/journey.ts"));

// The namespaces have no network, and take Wine's server and the mounts with them when the test ends.
const enter =
  'ip link set lo up && mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" && chroot "$0" sh -c "$1"';
const journey =
  "cd /stage && wineboot -i >/dev/null 2>&1 && wine bun.exe test --timeout=120000 ./test/windows/journey.ts 2>&1";
const child = Bun.spawn(
  ["unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "sh", "-c", enter, root, journey],
  {
    env: { PATH: "/usr/bin:/bin:/usr/sbin:/sbin", HOME: "/root", LANG: "C.UTF-8", WINEDEBUG: "-all" },
    stdin: "pipe",
  },
);
for await (const chunk of child.stdout) process.stdout.write(chunk);
process.exit(await child.exited);
