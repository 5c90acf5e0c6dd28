import { z } from "zod";
import { Failure } from "../../host/failure.ts";
import type { Headless } from "../headless.ts";
import { readConfig } from "./config.ts";
import { codexFolder } from "./folder.ts";

/** Given as settings, because `--disable` refuses a name that this version of Codex does not have. */
const FEATURES_OFF = [
  ...["hooks", "plugins", "apps", "memories", "goals", "multi_agent", "shell_tool", "unified_exec", "shell_snapshot"],
  ...["view_image", "image_generation", "browser_use", "computer_use", "sleep_tool", "tool_suggest"],
  "unbounded_connection_retries",
  // The few tools that Codex always offers cannot run without this.
  "code_mode_host",
];
const SETTINGS = [
  ...["web_search=disabled", "agents.enabled=false", "approval_policy=never", "notify=[]"],
  ...["project_doc_max_bytes=0", "skills.include_instructions=false"],
];

const Line = z.object({
  item: z.object({ type: z.string(), text: z.string().optional() }).optional(),
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional(),
  error: z.object({ message: z.string() }).optional(),
});

export const headless: Headless = {
  program: "codex",
  overheadTokens: 12_000,

  start({ host, model, instructionsFile, text }) {
    const servers = Object.keys(readConfig(codexFolder(host))?.mcp_servers ?? {});
    const odd = servers.find((name) => !/^[\w-]+$/.test(name));
    if (odd) throw new Failure("invalid", `Codex's MCP server "${odd}" cannot be turned off under that name.`);
    const settings = [
      ...SETTINGS,
      `model_instructions_file=${instructionsFile}`,
      ...FEATURES_OFF.map((name) => `features.${name}=false`),
      ...servers.map((name) => `mcp_servers.${name}.enabled=false`),
    ];
    return {
      args: [
        ...["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"],
        ...settings.flatMap((setting) => ["-c", setting]),
        ...(model ? ["--model", model] : []),
        "-",
      ],
      input: text,
    };
  },

  read(stdout) {
    const lines = Bun.JSONL.parseChunk(stdout).values.flatMap((line) => Line.safeParse(line).data ?? []);
    return {
      text: lines.findLast(({ item }) => item?.type === "agent_message")?.item?.text,
      tokens: lines.reduce((sum, { usage }) => sum + (usage ? usage.input_tokens + usage.output_tokens : 0), 0),
      error: lines.findLast(({ error }) => error)?.error?.message,
    };
  },
};
