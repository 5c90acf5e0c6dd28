import { expect } from "bun:test";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { isolatedTest } from "./rig/isolation.ts";
import { executableOf } from "./rig/recipes.ts";
import { Rig } from "./rig/rig.ts";

isolatedTest(
  import.meta.path,
  "doctor learns from the real Codex whether the hooks are trusted and firing",
  async () => {
    using rig = new Rig();
    const doctor = () => rig.aiMemory("doctor");
    const file = join(rig.home, ".codex/hooks.json");
    symlinkSync(executableOf("codex"), join(rig.root, "bin/codex"));
    rig.configure("codex");
    rig.aiMemory("setup", "--agent", "codex", "--apply");
    expect(doctor).toThrow("until you trust them");

    await rig.installHooks("codex");
    await rig.run("codex", "Add a logout route", [{ text: "Done." }]);
    expect(doctor()).toMatch(/Codex +A hook last fired/);

    // Trust goes by position, so a hook put in front of ours revokes it.
    const { hooks } = JSON.parse(readFileSync(file, "utf8"));
    rig.write(file, { hooks: { ...hooks, Stop: [{ hooks: [{ type: "command", command: "true" }] }, ...hooks.Stop] } });
    expect(doctor).toThrow("until you trust them");

    rig.write(file, { hooks, version: 1 });
    expect(doctor).toThrow(/does not load the hooks.*version/);
  },
);
