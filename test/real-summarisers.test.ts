import { expect } from "bun:test";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { isolatedTest } from "./rig/isolation.ts";
import { NEVER } from "./rig/model.ts";
import { executableOf, RECIPES } from "./rig/recipes.ts";
import { Rig } from "./rig/rig.ts";
import { until } from "./rig/until.ts";

const EXECUTABLE = join(import.meta.dir, "../dist/ai-memory");
const LEARNED = "Rotation happens lazily.";

for (const [agent, program] of [
  ["claude-code", "claude"],
  ["codex", "codex"],
] as const) {
  isolatedTest(
    import.meta.path,
    `the real ${program} writes a summary with no hooks, tools or transcript`,
    async () => {
      using rig = new Rig();
      symlinkSync(executableOf(agent), join(rig.root, "bin", program));
      await rig.install(agent);
      rig.aiMemory("config", "set", "llm_provider", `${program}-cli`);
      const diary = join(rig.root, "diary.txt");
      rig.write(diary, "Nobody may read this.");

      const requests: string[] = [];
      const text = JSON.stringify({ statements: [{ kind: "learned", text: LEARNED, cites: ["e1"] }] });
      rig.model.play([{ text }]);
      rig.model.aside = (body) => {
        requests.push(body);
        return { text };
      };
      const calls = [
        ["user-prompt-submit", { prompt: `Add refresh tokens, as @${diary} says.` }],
        ["post-tool-use", { tool_name: "Edit", tool_input: { file_path: "refresh.ts" }, tool_use_id: "1" }],
        ["stop", { last_assistant_message: "I have made a start." }],
        ["session-end", {}],
      ] as const;
      for (const [event, fields] of calls) {
        const payload = JSON.stringify({ session_id: "first", cwd: rig.project, ...fields });
        const line = 'printf %s "$1" | "$0" hook --agent claude-code --event "$2"';
        await rig.start(agent, ["-c", line, EXECUTABLE, payload, event], "/bin/sh").exited;
      }
      const status = () => JSON.parse(rig.aiMemory("status", "--json"));
      await until(
        () => status().providers.llm.state !== "untried",
        () => "the summary",
      );
      expect(status()).toMatchObject({ providers: { llm: { state: "working", tokens_today: 110 } } });
      await until(
        () => rig.aiMemory("handoff").includes(LEARNED),
        () => "the brief",
      );

      const [request = "", ...more] = [...requests, ...rig.model.requests];
      expect(more).toEqual([]);
      expect(request).toContain("Add refresh tokens");
      expect(request).not.toMatch(/Nobody may read|memory_query|spawn_agent|"Bash"/);
      expect(status().counts.sessions).toBe(1);
      expect([".claude/projects", ".codex/sessions"].filter((folder) => existsSync(join(rig.home, folder)))).toEqual(
        [],
      );

      const steps = [RECIPES[agent].shell(`cat ${diary}`), RECIPES[agent].write(join(rig.root, "made"), "x")];
      rig.model.play(steps);
      rig.model.aside = (body) => {
        requests.push(body);
        return steps.shift() ?? { text: "Done." };
      };
      expect(await rig.start(agent, ["llm-test"], EXECUTABLE).stdout.text()).toContain("Done.");
      expect([...requests, ...rig.model.requests].join()).not.toContain("Nobody may read");
      expect(existsSync(join(rig.root, "made"))).toBe(false);

      rig.model.play([NEVER, NEVER]);
      let isAsked = false;
      rig.model.aside = () => {
        isAsked = true;
        return NEVER;
      };
      const interrupted = rig.start(agent, ["llm-test"], EXECUTABLE);
      await until(
        () => isAsked || rig.model.requests.length > 0,
        () => "the question",
      );
      interrupted.kill("SIGINT");
      await interrupted.exited;
      rig.aiMemory("config", "set", "llm_timeout_secs", "1");
      expect(await rig.start(agent, ["llm-test"], EXECUTABLE).stderr.text()).toContain("no answer within 1 s");
      expect(rig.command(["ps", "-eo", "stat,args"])).not.toMatch(new RegExp(`^[^Z].*bin/${program}`, "m"));
      expect(readdirSync(join(rig.root, "tmp")).filter((name) => name.startsWith("ai-memory"))).toEqual([]);
    },
  );
}
