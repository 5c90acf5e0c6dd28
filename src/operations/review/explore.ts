// An account of a project for someone who has been away. It is put together from stored statements.
// A model, if there is one, adds a section of its own.

import { z } from "zod";
import { oneLine } from "../../events/clip.ts";
import { ago, DAY_MS, HOUR_MS, plural } from "../../events/wording.ts";
import { searchEvents } from "../../search/events.ts";
import { searchPages } from "../../search/pages.ts";
import { parseQuery } from "../../search/query.ts";
import { GLOBAL } from "../../store/page-tables.ts";
import { recentPages } from "../../store/pages.ts";
import type { Store } from "../../store/store.ts";
import { withModel } from "../models/optional.ts";
import { operation } from "../operation.ts";
import { settledProjectId } from "../settle.ts";
import { briefing, briefingOf } from "./briefing.ts";

/** The longer nobody has worked here, the more there is to be reminded of. */
const GAPS = [
  { bucket: "fresh", underMs: HOUR_MS, items: 3 },
  { bucket: "today", underMs: DAY_MS, items: 5 },
  { bucket: "recent", underMs: 7 * DAY_MS, items: 8 },
] as const;
const LONG_GAP = { bucket: "dormant", items: 12 } as const;

const NOTES_FOR_MODEL = 20;

const section = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? [[`## ${heading}`, ...lines.map((line) => `- ${oneLine(line)}`)].join("\n")] : [];

async function latestWork({ db }: Store, projectId: string, limit: number, now: number): Promise<string[]> {
  const sessions = await db
    .selectFrom("sessions")
    .select(["title", "agent", "worked_at", "outcome"])
    .where("project_id", "=", projectId)
    .where("title", "!=", "")
    .orderBy("worked_at", "desc")
    .limit(limit)
    .execute();
  return sessions.map(
    ({ title, agent, worked_at, outcome }) => `${title} (${agent}, ${ago(worked_at, now)}, ${outcome})`,
  );
}

async function mentionsOf(store: Store, projectId: string, focus: string, limit: number, now: number) {
  const query = parseQuery(focus);
  const pages = await searchPages(store, query, { projectIds: [projectId, GLOBAL], limit });
  const events = await searchEvents(store, query, { projectIds: [projectId], limit });
  return [
    ...pages.map(({ page, snippet }) => `${page.path} (written by ${page.writer}): ${snippet}`),
    ...events.map(({ kind, agent, at, snippet }) => `${kind} in ${agent}, ${ago(at, now)}: ${snippet}`),
  ];
}

/** Most useful first. */
async function notesForModel(store: Store, projectId: string, focus: string | undefined): Promise<string[]> {
  const pages = await recentPages(store, projectId, NOTES_FOR_MODEL);
  return [
    ...(focus ? await mentionsOf(store, projectId, focus, NOTES_FOR_MODEL, Date.now()) : []),
    ...pages.map(({ path, title, body }) => `${path}, ${title}: ${body}`),
  ];
}

export const explore = operation({
  name: "explore",
  description: "Tell what has been going on in a project, or about one topic",
  input: z.object({ focus: z.string().optional().describe("A topic to concentrate on"), ...briefing.input.shape }),
  onlyReads: true,
  async run(context, { focus, recent_pages_limit, project }) {
    const { store } = context;
    const now = Date.now();
    const projectId = await settledProjectId(context, project);
    const asked = await withModel(context, async (model, guard) => {
      const notes = await notesForModel(store, projectId, focus);
      const account = notes.length > 0 ? await model.overview(context, notes, focus) : undefined;
      return guard(async () => account);
    });
    const facts = await briefingOf(context, projectId, recent_pages_limit);
    const { counts, last_observation_at: last } = facts;
    const awayMs = last ? Math.max(0, now - Date.parse(last)) : Infinity;
    const { bucket, items } = GAPS.find(({ underMs }) => awayMs < underMs) ?? LONG_GAP;
    const mentions = focus ? await mentionsOf(store, projectId, focus, items, now) : [];
    const prose = [
      `Memory holds ${plural(counts.sessions, "session")} and ${plural(counts.pages_latest, "page")}.` +
        (last ? ` The last work was ${ago(Date.parse(last), now)}.` : ""),
      ...(asked.result ? [asked.result.text] : []),
      ...(focus && mentions.length === 0 ? ["Nothing in it mentions that topic."] : section("On that topic", mentions)),
      ...section("Latest work", await latestWork(store, projectId, items, now)),
      ...section(
        "Standing notes",
        facts.standing_notes.map(({ text }) => text),
      ),
      ...section(
        "Pages",
        facts.recent_pages
          .filter(({ kind, written_by }) => written_by !== "extraction" || !["session", "rule"].includes(kind))
          .map(({ title, path }) => `${title} (${path})`),
      ),
    ].join("\n\n");
    const gap = last
      ? { bucket, hours_since_last: Math.floor(awayMs / HOUR_MS) }
      : { bucket: "none", hours_since_last: null };
    return {
      prose,
      written_by: asked.result ? "model" : "extraction",
      gap,
      briefing: facts,
      ...(asked.warnings.length > 0 && { warnings: asked.warnings }),
    };
  },
});
