// Who is asking, and what they get to work with. Every route starts here.
import type { Context } from "../operations/context.ts";
import { confinedTo } from "../store/confine.ts";
import { hashOf, localToken } from "../team/tokens.ts";
import { liveContext } from "./live-context.ts";
import { rateLimit } from "./rate-limit.ts";

/** The data directory's owner, who sees everything, or a user, who sees what they have been granted. */
type Viewer = { kind: "owner" } | { kind: "user"; name: string };

export interface Service {
  /** The server's own. It is for upkeep, never for a request. */
  context(): Promise<Context>;
  /** Whose token this is, if anyone's. Each call counts against that viewer's rate limit, and throws past it. */
  viewerOf(token: string | undefined): Promise<Viewer | undefined>;
  /** The same, by the hash of a token. */
  viewerOfHash(hash: string | undefined): Promise<Viewer | undefined>;
  /** The context for one request. It has no current directory, and a user's store holds only their projects. */
  contextFor(viewer: Viewer): Promise<Context>;
}

export function createService(first: Context): Service {
  const { host, config } = first;
  const context = liveContext(first);
  const ownerHashes = [localToken(host), host.env.AI_MEMORY_AUTH_TOKEN?.trim()].flatMap((token) =>
    token ? hashOf(token) : [],
  );
  const spend = rateLimit(config["server.requests_per_second"]);

  async function lookUp(hash: string): Promise<Viewer | undefined> {
    if (ownerHashes.includes(hash)) return { kind: "owner" };
    const { store } = await context();
    const users = store.db.selectFrom("users").select("name").where("expired_at", "is", null);
    const user = await users.where("token_hash", "=", hash).executeTakeFirst();
    return user && { kind: "user", name: user.name };
  }

  async function viewerOfHash(hash: string | undefined): Promise<Viewer | undefined> {
    const viewer = hash ? await lookUp(hash) : undefined;
    spend(viewer?.kind === "user" ? `user ${viewer.name}` : (viewer?.kind ?? "stranger"));
    return viewer;
  }

  return {
    context,
    viewerOf: (token) => viewerOfHash(token && hashOf(token)),
    viewerOfHash,
    async contextFor(viewer) {
      const { config, store } = await context();
      return {
        config,
        host: { ...host, cwd: "" },
        store: viewer.kind === "user" ? await confinedTo(store, viewer.name) : store,
      };
    },
  };
}
