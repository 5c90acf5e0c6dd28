// Puts threads and notes into words.

import { gitLines, missingLines } from "../brief/git-state.ts";
import type { Line } from "../brief/line.ts";
import { type Outline, outlineOf } from "../brief/outline.ts";
import type { Message } from "../brief/render.ts";
import { clip } from "../events/clip.ts";
import type { Recorded } from "../events/event.ts";
import { shortId } from "../events/ids.ts";
import { redact } from "../events/redact.ts";
import { ago, duration, isoMinute } from "../events/wording.ts";
import type { WorkingTree } from "../projects/working-tree.ts";
import { isUser } from "../store/authors.ts";
import { filesOf } from "../store/sessions.ts";
import type { Store } from "../store/store.ts";
import type { Session } from "../store/tables.ts";
import { type Thread, titleOf } from "./threads.ts";

/** The goal keeps its place ahead of the git state in a brief too small for both. */
const LINES_BEFORE_GIT = 2;

const ENDINGS: Partial<Record<Outline["ending"], string>> = {
  limit: "stopped by a usage limit",
  error: "stopped by an error",
  interrupted: "interrupted by the user",
  open: "stopped mid-turn",
};

/** The agent's id comes from our own table or another machine's, so it is held to the shape of one. */
export const agentOf = ({ agent }: Session): string => `\`${agent.replace(/[^\w-]/g, "").slice(0, 30)}\``;

export const sourceOf = (session: Session, now: number, reader = ""): string =>
  `${isUser(session.author) && session.author !== reader ? `${session.author}'s ` : ""}${agentOf(session)} · ${ago(session.worked_at, now)}`;

function circumstances(
  session: Session,
  { ending }: Outline,
  isElsewhere: boolean,
  now: number,
  reader: string,
): string {
  return [
    `${sourceOf(session, now, reader)} (${isoMinute(session.worked_at)})`,
    isElsewhere && "on another machine",
    ENDINGS[ending],
    !session.attended && "an unattended run",
    session.ended_at === null && `not closed, quiet for ${duration(now - session.worked_at)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

const threadLine = (thread: Thread, now: number, reader: string): string =>
  `"${clip(titleOf(thread), 120)}" (${sourceOf(thread.latest, now, reader)}; \`ai-memory handoff show ${shortId(thread.id)}\`)`;

export const threadOutline = ({ sessions }: Thread, events: Recorded[]): Outline =>
  outlineOf(events, [...new Set(sessions.map(({ root }) => root))]);

export interface BriefParts {
  /** Opens the headline, before the source is named. */
  opening: string;
  lead: Thread;
  outline: Outline;
  others: Thread[];
  tree: WorkingTree | undefined;
  now: number;
}

export async function briefMessage({ origin, author }: Store, parts: BriefParts): Promise<Omit<Message, "notes">> {
  const { opening, lead, outline, others, tree, now } = parts;
  const isElsewhere = lead.latest.origin !== origin;
  const files = [...new Set(lead.sessions.filter((session) => session.origin !== origin).flatMap(filesOf))];
  const missing =
    isElsewhere && tree ? missingLines(outline.git, files, await tree.lacks(outline.git.commits, files)) : [];
  // Commit subjects and file names have not been through the gate.
  const git = [...missing, ...gitLines(outline.git, tree, lead.latest.worked_at)].map(
    (text, order): Line => ({ section: "state", text: redact(text), order }),
  );
  return {
    headline: `${opening} ${circumstances(lead.latest, outline, isElsewhere, now, author)}`,
    lines: outline.lines.toSpliced(LINES_BEFORE_GIT, 0, ...git),
    statements: outline.statements + git.length,
    others: others.map((thread) => threadLine(thread, now, author)),
  };
}

export const pointerMessage = ({ id, latest }: Thread, now: number): Omit<Message, "notes"> => ({
  headline: `there is earlier work here from ${sourceOf(latest, now)}.`,
  footer: `if the user asks to continue it, \`ai-memory handoff show ${shortId(id)}\` prints the brief.`,
});

/** Compaction keeps the gist of the work and loses the user's exact words. */
export const reminderMessage = ({ lines }: Outline): Omit<Message, "notes"> => ({
  headline: "this session's goal and the user's words, from before compaction.",
  lines: lines.filter(({ section, byUser }) => byUser && section !== "earlier"),
});
