// The pages that a session or a standing note makes. One finding is one page, so each can be edited or go on its own.
import { decisionsOf, describeFix, gotchasOf, sessionSummary } from "../brief/findings.ts";
import { clip, oneLine } from "../events/clip.ts";
import type { Recorded } from "../events/event.ts";
import { idOf, shortId } from "../events/ids.ts";
import { isoDay, isoMinute } from "../events/wording.ts";
import type { Note, Session } from "../store/tables.ts";
import type { Content } from "./content.ts";
import { linkTo } from "./links.ts";
import { faultOfPath, slugOf } from "./paths.ts";

const TITLE_MAX_BYTES = 120;
const FINDINGS_MAX = 30;

export interface Draft {
  path: string;
  content: Content;
  sources: string[];
  at: number;
}

/** Outside code, keeps what a session said from becoming an image, HTML, a link or a code block in a viewer. */
export const inert = (text: string): string =>
  text.replace(
    /\\.|(?<!`)(`{1,2})(?!`)[^\n]{1,1000}?(?<!`)\1(?!`)|(<(?=[a-z/!?])|(?<=[![])\[|(?<=\])\(|`+)/gi,
    (kept, _, live?: string) => (live ? live.replace(/./g, "\\$&") : kept),
  );

export const titleOf = (text: string): string => clip(oneLine(text), TITLE_MAX_BYTES);

const sessionPagePath = ({ id, agent, started_at }: Pick<Session, "id" | "agent" | "started_at">): string =>
  `sessions/${isoDay(started_at)}-${slugOf(agent)}-${shortId(id)}.md`;

/** The same words get the same path, whichever session says them. */
export function pathFor(folder: string, text: string): string {
  const id = shortId(idOf(text));
  const readable = `${folder}/${slugOf(text)}-${id}.md`;
  return slugOf(text) && !faultOfPath(readable) ? readable : `${folder}/${id}.md`;
}

const credit = (session: Pick<Session, "id" | "agent" | "started_at">): string =>
  `From ${linkTo(sessionPagePath(session), `${session.agent}, ${isoDay(session.started_at)}`)}.`;

export function draftsOfSession(session: Session, events: readonly Recorded[]): Draft[] {
  const summary = session.work > 0 ? sessionSummary(events).trim() : "";
  if (summary === "") return [];
  const { id, agent, started_at, worked_at } = session;
  const draft = (path: string, fields: Content["frontmatter"], body: string): Draft => ({
    path,
    content: { frontmatter: { ...fields, session_id: id }, body },
    sources: [id],
    at: worked_at,
  });
  const finding = (folder: string, title: string, text: string): Draft =>
    draft(pathFor(folder, title), { title: titleOf(title) }, `${inert(text)}\n\n${credit(session)}`);
  const decisions = decisionsOf(events).map((text) => finding("decisions", text, text));
  const gotchas = gotchasOf(events).map((gotcha) =>
    finding(
      "gotchas",
      gotcha.error,
      `\`${oneLine(gotcha.command)}\` failed: ${gotcha.error}\n\n${describeFix(gotcha)}`,
    ),
  );
  const findings = [decisions, gotchas].flatMap((all) =>
    [...new Map(all.map((one) => [one.path, one])).values()].slice(-FINDINGS_MAX),
  );
  // A viewer shows the findings that link here. Linking back would only repeat their words in every search.
  const fields = {
    title: titleOf(session.title) || `A ${agent} session`,
    tier: "episodic",
    agent,
    started: isoMinute(started_at),
  };
  return [draft(sessionPagePath(session), fields, inert(summary)), ...findings];
}

export const draftOfNote = ({ id, text, at }: Note, session: Session | undefined): Draft => ({
  path: pathFor("_rules", text),
  content: {
    frontmatter: { title: titleOf(text), note_id: id },
    body: `${inert(text)}\n\n${session ? credit(session) : `Noted on ${isoDay(at)}.`}`,
  },
  sources: session ? [id, session.id] : [id],
  at,
});
