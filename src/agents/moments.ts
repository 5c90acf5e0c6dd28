/** The points in a session at which a hook can run, each with the other names that agents give it. */
const MOMENTS = {
  "session-start": ["agentspawn"],
  "user-prompt-submit": ["userprompt", "userpromptsubmitted", "beforesubmitprompt", "beforeagent", "preinvocation"],
  "pre-tool-use": ["beforetool"],
  "post-tool-use": ["aftertool"],
  "post-tool-use-failure": [],
  "pre-compact": ["precompress"],
  "post-compact": ["postcompaction"],
  stop: ["afteragent", "agentstop", "afteragentresponse"],
  "stop-failure": ["erroroccurred"],
  interrupt: [],
  "subagent-start": [],
  "subagent-stop": ["subagentend"],
  "session-end": [],
  other: [],
} satisfies Record<string, string[]>;

export type Moment = keyof typeof MOMENTS;

/** Accepts kebab, snake, camel and Pascal case. */
export function momentNamed(name: string): Moment {
  const bare = name.toLowerCase().replaceAll("-", "").replaceAll("_", "");
  const found = Object.entries<string[]>(MOMENTS).find(
    ([moment, others]) => moment.replaceAll("-", "") === bare || others.includes(bare),
  );
  return (found?.[0] ?? "other") as Moment;
}

/** The moment as Claude Code spells it. */
export const pascalCase = (moment: Moment): string =>
  moment
    .split("-")
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join("");
