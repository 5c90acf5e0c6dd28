// Usage: bun scripts/store-fixture.ts
// Saves a small data directory in the present formats, which every later version must open whole. Run it at a release.
import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { STORE_VERSION } from "../src/store/migrate.ts";
import { World } from "../test/support/world.ts";

const world = new World();
try {
  const session = world.session("claude-code", { id: "kept" });
  session.prompt("Add refresh tokens to the login API. This project doesn't run on Node 18.");
  session.edit("src/auth.ts");
  session.shell("npm test", "Tests: 1 failed, 2 passed", 1);
  world.session("codex", { id: "purged" }).prompt("Tidy the wombat module");
  world.ok(["purge-session", "purged", "--confirm"]);
  for (const body of ["Auth is undecided.", "認証は Cognito."])
    world.ok(["write-page", "--path", "decisions/auth.md", "--body", body]);
  world.ok(["pause"]);
  world.ok(["resume"]);
  world.ok(["fold"]);
  session.shell("make spooled");

  const files: Record<string, Uint8Array> = {};
  for (const name of new Bun.Glob("**/*").scanSync(world.dataDir))
    files[name] = await Bun.file(join(world.dataDir, name)).bytes();
  const target = join(import.meta.dir, `../test/fixtures/stores/v${STORE_VERSION}.tar.gz`);
  await Bun.write(target, await new Bun.Archive(files, { compress: "gzip" }).bytes());
} finally {
  rmSync(dirname(dirname(world.home)), { recursive: true, force: true });
}
