// A client's dealings with its team server.

import { z } from "zod";
import { Failure } from "../../host/failure.ts";
import { list, text } from "../../host/fields.ts";
import { requireServerAddress } from "../../host/server-address.ts";
import { isHomeOrRoot } from "../../projects/paths.ts";
import { sharingKey } from "../../projects/sharing-key.ts";
import { feedOf, SHARE_ALL, waitingIn } from "../../store/changes.ts";
import { metaValue, setMeta } from "../../store/meta.ts";
import { write } from "../../store/store.ts";
import type { Link } from "../../sync/link.ts";
import { type Context, ensureProject, requireProject } from "../context.ts";
import { flag, operation, scope } from "../operation.ts";
import { settle, settleWithEdits } from "../settle.ts";

const client = () => import("../../sync/index.ts");

async function syncNow(context: Context) {
  await settleWithEdits(context);
  const outcomes = await (await client()).syncAll(context, Infinity);
  await settle(context);
  return outcomes.map(({ failure, ...outcome }) => ({ ...outcome, error: failure?.message ?? null }));
}

async function shareWith(context: Context, link: Link, name?: string, as?: string): Promise<void> {
  const { store } = context;
  const { server } = link;
  const { openOn, share } = await client();
  const project = await ensureProject(context, name);
  const feed = await feedOf(store, project.id);
  // It is already shared, or `share` refuses: either way, the server is not to make a project for it.
  const isDecided = feed && (feed.server !== server || as === undefined);
  const wanted = { key: await sharingKey(store, project.id), name: project.name, as };
  const remoteId = isDecided ? null : await openOn(link, wanted);
  if (remoteId && feed?.remote_id && remoteId !== feed.remote_id) {
    const way = "What it has sent stays in that one. Run `ai-memory disconnect` first.";
    throw new Failure("conflict", `This project is already another of the server's projects. ${way}`);
  }
  await share(store, project.id, server, remoteId);
}

export const connect = operation({
  name: "connect",
  description: "Share this project with a team server. The token is asked for, or is AI_MEMORY_AUTH_TOKEN",
  input: z.object({
    url: z.string().describe("The server's address"),
    all: flag("Share every project, and each new one"),
    as: z.string().optional().describe("Join this project on the server; default: the one with the same git remote"),
    ...scope,
  }),
  syncsItself: true,
  async run(context, { url, all, as, project: name }) {
    const { host, store } = context;
    const { hello, savedToken, saveToken, tokenIn } = await client();
    const server = requireServerAddress(url);
    const isNamed = (as ?? name) !== undefined;
    if (all && isNamed) throw new Failure("invalid", "--all cannot go with --as or --project.");
    const saved = savedToken(host, server);
    const given = host.env.AI_MEMORY_AUTH_TOKEN?.trim() || (await context.askSecret?.(`Token for ${server}`, saved));
    const token = given ? tokenIn(given) : saved;
    if (!token) throw new Failure("invalid", "Give the token on stdin, or in AI_MEMORY_AUTH_TOKEN.");
    const link = { server, token, deadline: Infinity };
    const { user } = await hello(store, link);
    saveToken(host, server, token);

    await settle(context);
    if (all) await setMeta(store, SHARE_ALL, server);
    else if (isNamed || !isHomeOrRoot(host.cwd, host.home)) await shareWith(context, link, name, as);
    return { server, user, projects: (await syncNow(context)).filter((outcome) => outcome.server === server) };
  },
});

export const disconnect = operation({
  name: "disconnect",
  description: "Stop sharing this project. This machine and the server each keep what they have",
  input: z.object({ all: flag("Every project"), ...scope }),
  syncsItself: true,
  async run(context, { all, project }) {
    const { host, store } = context;
    const { saveToken, sharedFeeds, unshare } = await client();
    await settle(context);
    const id = all ? undefined : (await requireProject(context, project)).id;
    const feeds = await sharedFeeds(store).execute();
    const ended = feeds.filter(({ project_id }) => all || project_id === id);
    if (!all && ended.length === 0) throw new Failure("not_found", "This project is not shared with a server.");
    const sharedAllWith = await metaValue(store, SHARE_ALL);
    let unsent = 0;
    await write(store, async (locked) => {
      for (const { project_id } of ended) {
        unsent += await waitingIn(locked, project_id);
        await unshare(locked, project_id);
      }
      // Or the next sync would share it again.
      await locked.db.deleteFrom("meta").where("key", "=", SHARE_ALL).execute();
    });
    const inUse = new Set(feeds.filter((feed) => !ended.includes(feed)).map(({ server }) => server));
    for (const server of [...ended.map((feed) => feed.server), sharedAllWith]) {
      if (server && !inUse.has(server)) saveToken(host, server, undefined);
    }
    const { editsOn, readReceipts } = await import("../../install/receipts.ts");
    const sharing = editsOn(readReceipts(host)).filter(({ server }) => server);
    return {
      disconnected: ended.length,
      unsent,
      was_sharing_all: sharedAllWith !== undefined,
      /** The agents whose hooks name a server, and so will share the project again. */
      sharing_agents: [...new Set(sharing.map(({ agent }) => agent))],
    };
  },
});

export const sync = operation({
  name: "sync",
  description: "Push and pull every shared project now, and show how each stands",
  input: z.object({}),
  syncsItself: true,
  run: async (context) => ({ projects: await syncNow(context) }),
});

/** Asks the project's server or, where this store is the server's, does it here. */
async function members(context: Context, name: string | undefined, change: { grant?: string; revoke?: string }) {
  const project = await requireProject(context, name);
  const feed = await feedOf(context.store, project.id);
  if (!feed && !(await context.store.db.selectFrom("users").select("name").executeTakeFirst())) {
    throw new Failure("not_found", "This project is not shared with a server. `ai-memory connect <url>` shares it.");
  }
  if (!feed?.server) {
    const { changeMembers } = await import("../../team/projects.ts");
    return { project: project.name, members: await changeMembers(context.store, project.id, change) };
  }
  const { ask, linkTo, openOn } = await client();
  const link = linkTo(context, feed.server);
  const id = feed.remote_id ?? (await openOn(link, { key: feed.key, name: project.name }));
  return {
    project: project.name,
    members: list((await ask(link, `/projects/${id}/members`, change)).members).map(text),
  };
}

export const grant = operation({
  name: "grant",
  description: "Let another user of the server read and write this project",
  input: z.object({ user: z.string().optional().describe("Left out: only list who has it"), ...scope }),
  run: (context, { user, project }) => members(context, project, { grant: user }),
});

export const revoke = operation({
  name: "revoke",
  description: "Take this project away from a user. What they have pulled stays with them",
  input: z.object({ user: z.string().describe("Their name"), ...scope }),
  run: (context, { user, project }) => members(context, project, { revoke: user }),
});
