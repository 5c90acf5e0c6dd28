import type { Command } from "commander";
import { shortId } from "../../events/ids.ts";
import { consolidate } from "../../operations/review/consolidate.ts";
import { explore } from "../../operations/review/explore.ts";
import { autoImprove } from "../../operations/review/improve.ts";
import {
  approveProposal,
  diffProposal,
  listProposals,
  rejectProposal,
  showProposal,
} from "../../operations/review/pending.ts";
import { addCommand } from "../command.ts";
import { columns, glimpse } from "../format.ts";

const table = (proposals: { id: string; path: string; body: string }[]): string =>
  columns(proposals.map(({ id, path, body }) => [shortId(id), path, glimpse(body)]));

const paragraphs = (...parts: string[]): string => parts.filter(Boolean).join("\n\n");

export function addReviewCommands(program: Command): void {
  addCommand(program, explore, { positional: ["focus"], show: ({ prose }) => prose });

  addCommand(program, consolidate, {
    positional: ["session_id"],
    show: ({ path, page_id, new_body_markdown, warnings }) =>
      paragraphs(new_body_markdown, page_id ? `Saved as ${path}.` : "Nothing was saved.", ...warnings),
  });

  addCommand(program, autoImprove, {
    show: ({ proposals, summary, warnings }) => paragraphs(table(proposals), summary, ...warnings),
  });

  const pending = program.command("pending-writes").description("List, approve or reject proposed pages");
  const positional: ["id"] = ["id"];
  addCommand(pending, listProposals, {
    show: ({ proposals }) => table(proposals) || "Nothing is pending. `ai-memory auto-improve` makes proposals.",
  });
  addCommand(pending, showProposal, {
    positional,
    show: ({ path, body, rationale, session_id }) =>
      paragraphs(path, body, `${rationale} From session ${shortId(session_id)}.`),
  });
  addCommand(pending, diffProposal, { positional, show: ({ diff }) => diff.trimEnd() });
  addCommand(pending, approveProposal, { positional, show: ({ path }) => `Wrote ${path}.` });
  addCommand(pending, rejectProposal, { positional, show: ({ path }) => `Rejected the proposal for ${path}.` });
}
