// The tools, under the names that the Rust ai-memory gave them. Every word here is paid for in each agent's context.

import { acceptHandoff, beginHandoff } from "../operations/handoff/by-hand.ts";
import { cancelHandoff } from "../operations/handoff/threads.ts";
import { listRecentPages, readPage } from "../operations/pages/read.ts";
import { forgetSweep, giveFeedback, lint } from "../operations/pages/upkeep.ts";
import { deletePage, writePage } from "../operations/pages/write.ts";
import { readObservations } from "../operations/projects/observations.ts";
import { briefing, projectStatus } from "../operations/review/briefing.ts";
import { consolidate } from "../operations/review/consolidate.ts";
import { explore } from "../operations/review/explore.ts";
import { autoImprove } from "../operations/review/improve.ts";
import { search } from "../operations/search.ts";
import { selfRouting } from "../operations/setup/routing.ts";
import type { Tool } from "./tool.ts";

export const TOOLS: readonly Tool[] = [
  {
    name: "memory_query",
    operation: search,
    description:
      "Search memory: wiki pages (hits, global_scope_hits) and what was said and run in past sessions (raw_hits).",
    aliases: { q: "query", search: "query", n: "limit", top_k: "limit" },
  },
  {
    name: "memory_read_session_observations",
    operation: readObservations,
    description: "Read one session's prompts, replies, commands and edits, in order.",
    aliases: { q: "query", search: "query", n: "limit" },
  },
  {
    name: "memory_recent",
    operation: listRecentPages,
    description: "List the wiki pages that changed last.",
    aliases: { n: "limit" },
  },
  {
    name: "memory_read_page",
    operation: readPage,
    description: "Read a whole wiki page, by path or as the best match for a query.",
    aliases: { q: "query", search: "query" },
  },
  {
    name: "memory_write_page",
    operation: writePage,
    description: "Create or replace a wiki page, to keep a decision, rule or gotcha. Read an existing page first.",
    withheld: ["kind", "based_on", "create"],
    ignored: ["kind"],
  },
  {
    name: "memory_delete_page",
    operation: deletePage,
    description: "Delete a wiki page. The user can restore it.",
    destroys: true,
  },
  { name: "memory_feedback", operation: giveFeedback, description: "Say whether a page helped, or is stale or wrong." },
  {
    name: "memory_lint",
    operation: lint,
    description: "Check the wiki for conflicts, broken links, duplicates and stale pages.",
  },
  {
    name: "memory_forget_sweep",
    operation: forgetSweep,
    description: "Remove expired pages, and episodic pages that have gone cold.",
    destroys: true,
  },
  {
    name: "memory_handoff_begin",
    operation: beginHandoff,
    description:
      "Write a note for the next session. Only when the user asks to hand over or wrap up, never for status.",
  },
  {
    name: "memory_handoff_accept",
    operation: acceptHandoff,
    description: "Take the brief of unfinished work here, if none came at the start of this session.",
    ignored: ["any_owner"],
  },
  {
    name: "memory_handoff_cancel",
    operation: cancelHandoff,
    description: "Stop offering a handoff to new sessions.",
    ignored: ["any_owner"],
  },
  { name: "memory_status", operation: projectStatus, description: "Count this project's pages, sessions and events." },
  {
    name: "memory_briefing",
    operation: briefing,
    description: "How things stand: activity, pending handoffs, the user's standing notes, rules and recent pages.",
  },
  {
    name: "memory_explore",
    operation: explore,
    description: "Catch up: an account of the latest work, or of all that is known on one topic.",
  },
  {
    name: "memory_consolidate",
    operation: consolidate,
    description: "Write a lasting wiki page about a session's whole task.",
  },
  {
    name: "memory_auto_improve",
    operation: autoImprove,
    description: "Propose rules and procedures from a session. Only the user can approve them.",
    ignored: ["include_raw_fallback"],
  },
  {
    name: "memory_install_self_routing",
    operation: selfRouting,
    description: "Get the passage on using memory to put in CLAUDE.md or AGENTS.md. Writes nothing.",
    unfenced: true,
  },
];
