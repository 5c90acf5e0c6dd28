// What a model is asked about the wiki. Nothing here writes.
import { oneLine } from "../events/clip.ts";
import type { Recorded } from "../events/event.ts";
import { isExpired, type Page } from "../store/pages.ts";
import type { Survey } from "../wiki/bootstrap.ts";
import { inert, pathFor, titleOf } from "../wiki/drafts.ts";
import type { Finding } from "../wiki/lint.ts";
import type { Suggestion } from "../wiki/suggestions.ts";
import { BYTES_PER_TOKEN, tokensIn } from "./call.ts";
import { fitsWith, tellsResult } from "./claims.ts";
import { type Caller, endpointOf, nameOf } from "./providers.ts";
import { entriesOf, entriesOfSurvey, fitted, recordText } from "./record.ts";
import { type Statement, statementsAbout, type Task } from "./statements.ts";
import { RESULTS_ARE_RECORDED, WORK_KINDS } from "./summarise.ts";

/** Below that of anything that was extracted. */
const SUGGESTION_CONFIDENCE = 0.6;
const QUOTE_MIN_CHARS = 8;

/** Markdown under a heading that says whose words it is. */
export interface Account {
  model: string;
  text: string;
}

const modelOf = (caller: Caller): string => nameOf(endpointOf(caller, "llm"));

function accountOf<Kind extends string>(caller: Caller, statements: Statement<Kind>[], headings: Record<Kind, string>) {
  const sections = Object.entries<string>(headings).flatMap(([kind, heading]) => {
    const items = statements.filter((statement) => statement.kind === kind).map(({ text }) => `- ${inert(text)}`);
    return items.length > 0 ? [`## ${heading} (written by a model)\n${[...new Set(items)].join("\n")}`] : [];
  });
  return sections.length > 0 ? { model: modelOf(caller), text: sections.join("\n\n") } : undefined;
}

export async function taskAccount(caller: Caller, events: Recorded[], wishes = ""): Promise<Account | undefined> {
  const purpose = `Write up this coding task for someone who meets it months from now. ${RESULTS_ARE_RECORDED} ${wishes}`;
  const kinds = { did: "what was built or changed, and why", ...WORK_KINDS };
  const statements = await statementsAbout(caller, { purpose, kinds }, entriesOf(events));
  const headings = {
    did: "Overview",
    decided: "Decisions",
    failed: "Dead ends",
    learned: "Findings",
    next: "Left open",
  };
  return accountOf(caller, statements.filter(fitsWith(events)), headings);
}

/** `notes` are lines that tell of a project, most useful first. */
export async function overview(caller: Caller, notes: string[], focus?: string): Promise<Account | undefined> {
  const purpose = `Tell someone who has been away how this project stands${focus ? `, on this topic: ${focus}` : ""}.`;
  const entries = notes.map((text, place) => ({ id: String(place), text, worth: -place }));
  const kinds = { overview: "something that they should know" };
  const statements = await statementsAbout(caller, { purpose, kinds }, entries);
  return accountOf(
    caller,
    statements.filter(({ text }) => !tellsResult(text)),
    { overview: "In short" },
  );
}

export async function introduction(
  caller: Caller,
  found: Survey,
  limits: { max_input_tokens?: number; chunk_input_tokens?: number },
): Promise<Account | undefined> {
  const perCall = limits.chunk_input_tokens ?? caller.config["consolidation.max_input_tokens"];
  const total = limits.max_input_tokens ?? perCall;
  const maxInputTokens = Math.min(perCall, total);
  const entries = fitted(entriesOfSurvey(found), total * BYTES_PER_TOKEN);
  const calls = Math.ceil(tokensIn(recordText(entries)) / maxInputTokens);
  const task = {
    purpose: "Introduce this project to a coding agent that is about to work on it, from its documents and commits.",
    kinds: {
      concept: "what the project is, or how a part of it works",
      procedure: "how to build, test, run or release it",
      decision: "a choice that was made, with its reason",
      gotcha: "something that a newcomer would get wrong",
    },
    maxInputTokens,
  };
  const statements = [];
  for (let start = 0, step = Math.ceil(entries.length / calls); start < entries.length; start += step) {
    statements.push(...(await statementsAbout(caller, task, entries.slice(start, start + step))));
  }
  const headings = { concept: "Overview", procedure: "How to", decision: "Decisions", gotcha: "Gotchas" };
  return accountOf(caller, statements, headings);
}

export async function suggestions(caller: Caller, events: Recorded[], maxInputTokens?: number): Promise<Suggestion[]> {
  const task: Task<"rule" | "procedure" | "gotcha"> = {
    purpose: "Find the few lessons of this coding session that will still hold for other tasks in the same project.",
    kinds: {
      rule: "something that every agent must always or never do here",
      procedure: "the steps of a job that will come up again",
      gotcha: "a trap, and the way round it",
    },
    maxInputTokens,
  };
  const model = modelOf(caller);
  return (await statementsAbout(caller, task, entriesOf(events))).map(({ kind, text }) => ({
    path: pathFor(kind === "rule" ? "_rules" : `${kind}s`, text),
    frontmatter: { title: titleOf(text), model, ...(kind === "rule" && { pinned: true }) },
    lines: [inert(text)],
    // Once approved it is no longer generated text, which may be replaced or erased unasked.
    writer: "agent",
    rationale: `A model (${model}) wrote this.${kind === "rule" ? " As a rule, every new session gets it." : ""}`,
    confidence: SUGGESTION_CONFIDENCE,
  }));
}

/** A finding stands only if each of its two pages holds the words that the model quotes, and keeps only those. */
export async function contradictions(caller: Caller, all: Page[]): Promise<Finding[]> {
  const pages = all.filter((page) => !["session", "lint"].includes(page.kind) && page.body !== "" && !isExpired(page));
  if (pages.length < 2) return [];
  const entries = pages.map(({ path, body, updated_at }) => ({
    id: path,
    text: `${path}: ${body}`,
    worth: updated_at,
  }));
  const task = {
    purpose: "Find the pairs of wiki pages that cannot both be true. There may be none.",
    kinds: { contradiction: "cites exactly two pages, and its text is only: words copied from one || from the other" },
  };
  const holds = (path: string | undefined, quote: string): boolean =>
    quote.length >= QUOTE_MIN_CHARS && pages.some((page) => page.path === path && oneLine(page.body).includes(quote));
  return (await statementsAbout(caller, task, entries)).flatMap(({ text, cites }): Finding[] => {
    const [first = "", second = ""] = text.split("||").map((quote) => quote.trim().replace(/^"|"$/g, ""));
    const paths = [cites, cites.toReversed()].find(([a, b]) => a !== b && holds(a, first) && holds(b, second));
    if (!paths) return [];
    const message = "A model found that these pages contradict each other.";
    const detail = inert(`"${first}" against "${second}"`);
    return [{ kind: "contradiction", severity: "warning", message, pages: paths.slice(0, 2), detail }];
  });
}
