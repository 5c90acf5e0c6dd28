import type { Command } from "commander";
import { z } from "zod";
import { shortId } from "../../events/ids.ts";
import { operation } from "../../operations/operation.ts";
import { search } from "../../operations/search.ts";
import { addCommand } from "../command.ts";
import { when } from "../format.ts";

type Results = Awaited<ReturnType<typeof search.run>>;
type Hit = Pick<Results["hits"][number], "snippet" | "project_name" | "score_details">;

/** A shell gives the query as words, and has no way to write an object. */
const searchWords = operation({
  ...search,
  input: search.input.extend({
    query: z
      .array(z.string())
      .min(1)
      .describe(search.input.shape.query.description ?? ""),
    scopes: z.array(z.string()).default([]).describe("Search this project instead; can be repeated"),
  }),
  run: (context, { query, scopes, ...rest }) =>
    search.run(context, { ...rest, query: query.join(" "), scopes: scopes.map((project) => ({ project })) }),
});

function entry({ project_name, snippet, score_details = {} }: Hit, labels: string[]): string {
  const score = Object.entries(score_details).map((part) => part.join(" "));
  const lines = [[project_name, ...labels].filter(Boolean).join(" · "), snippet, score.join(", ")];
  return `  ${lines.filter(Boolean).join("\n    ")}`;
}

function show({ project, hits, global_hits, global_scope_hits = [], raw_hits = [] }: Results): string {
  const pages = (found: Results["hits"]) =>
    found.map((hit) => entry(hit, [hit.path, hit.title, hit.expired ? "expired" : ""]));
  const sections = Object.entries({
    Pages: pages(global_hits ?? hits),
    "Global pages": pages(global_scope_hits),
    Sessions: raw_hits.map((hit) => entry(hit, [shortId(hit.session_id), hit.agent, hit.kind, when(hit.created_at)])),
  }).flatMap(([heading, entries]) => (entries.length > 0 ? [[heading, ...entries].join("\n")] : []));
  if (sections.length > 0) return sections.join("\n\n");
  if (global_hits) return "Nothing matches in any project.";
  return `Nothing matches ${project ? `in ${project}` : "here"}. \`--global\` searches every project.`;
}

export function addSearchCommands(program: Command): void {
  addCommand(program, searchWords, {
    positional: ["query"],
    short: { limit: "n", global: "g" },
    show: (results) => [show(results), ...(results.warnings ?? [])].join("\n\n"),
  });
}
