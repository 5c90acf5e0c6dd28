import { z } from "zod";
import { onlyContinues } from "../../brief/request.ts";
import type { Event } from "../../events/event.ts";
import { teammateOf } from "../../store/authors.ts";
import { eventIds, eventsById } from "../../store/events.ts";
import { sessionById } from "../../store/sessions.ts";
import type { Store } from "../../store/store.ts";
import type { Session } from "../../store/tables.ts";
import { requireProject } from "../context.ts";
import { operation, scope } from "../operation.ts";
import { chosenSession } from "../projects/look-up.ts";
import { describeSession } from "../projects/sessions.ts";
import { refresh } from "../refresh.ts";
import { paging, partOf, readPart } from "./paging.ts";

const EVENTS_PER_PAGE = 100;

const KINDS_SHOWN = {
  all: undefined,
  conversation: ["prompt", "answer", "reply", "plan", "handover", "stop"],
  commands: ["command"],
  edits: ["edit"],
} satisfies Record<string, Event["kind"][] | undefined>;

export type Shown = keyof typeof KINDS_SHOWN;

/** The session whose work this one took up or, if it began a task of its own, was last told about. */
async function predecessorOf({ db }: Store, session: Session) {
  const sources = db
    .selectFrom("claims")
    .innerJoin("sessions as source", "source.id", "source_id")
    .select(["source.id", "source.agent", "source.thread_id"])
    .where("receiver_id", "=", session.id)
    .where("source.project_id", "=", session.project_id)
    .orderBy("claims.at")
    .orderBy("source.started_at", "desc")
    .limit(1);
  const source =
    (await sources.where("source.thread_id", "=", session.thread_id).executeTakeFirst()) ??
    (await sources.executeTakeFirst());
  return source ? { id: source.id, agent: source.agent, continued: source.thread_id === session.thread_id } : null;
}

/** "continue" says nothing in a list, so such a session goes by the task that it took up. */
async function titleFor(store: Store, { id, thread_id, title }: Session): Promise<string> {
  const first = thread_id !== id && onlyContinues(title) ? await sessionById(store, thread_id) : undefined;
  return first?.title ? `Continued: ${first.title}` : title;
}

const described = async (store: Store, session: Session) => ({
  ...describeSession(session),
  title: await titleFor(store, session),
  teammate: teammateOf(store, session.author) ?? null,
  attended: session.attended === 1,
  handed_from: await predecessorOf(store, session),
});

export type TimelineEntry = Awaited<ReturnType<typeof described>>;

export const timeline = operation({
  name: "timeline",
  description: "List the sessions that did any work, newest first, and who handed over to each",
  input: z.object({ limit: z.number().int().min(1).max(100).default(30).describe("How many"), ...paging, ...scope }),
  onlyReads: true,
  async run(context, { limit, page, project }) {
    const { store } = context;
    await refresh(context);
    const sessions = store.db
      .selectFrom("sessions")
      .selectAll()
      .where("project_id", "=", (await requireProject(context, project)).id)
      .where("work", ">", 0)
      .orderBy("worked_at", "desc")
      .orderBy("id");
    const part = await readPart(sessions, page, limit);
    return { ...part, items: await Promise.all(part.items.map((session) => described(store, session))) };
  },
});

export const browseSession = operation({
  name: "session-events",
  description: "Read one stretch of a session's events",
  input: z.object({
    session: z.string().describe("Its id, or the start of it"),
    show: z
      .enum(Object.keys(KINDS_SHOWN) as Shown[])
      .default("all")
      .describe("Which events"),
    event: z.string().optional().describe("Read the stretch that holds this event"),
    ...paging,
    ...scope,
  }),
  onlyReads: true,
  async run(context, { session: wanted, show, event, page, project }) {
    const { store } = context;
    const session = await chosenSession(context, project, wanted);
    const ids = await eventIds(store, session.id, KINDS_SHOWN[show]);
    const place = event ? ids.indexOf(event) : -1;
    const part = partOf(ids, place < 0 ? page : Math.floor(place / EVENTS_PER_PAGE) + 1, EVENTS_PER_PAGE);
    return {
      session: await described(store, session),
      show,
      events: {
        ...part,
        items: await eventsById(store, session.id, part.items),
        pages: Math.ceil(ids.length / EVENTS_PER_PAGE),
      },
    };
  },
});
