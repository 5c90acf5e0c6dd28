// A browser never holds a token. It holds a secret that stands for one, opens only the pages, and ends with the token.
import { DAY_MS, MINUTE_MS } from "../events/wording.ts";
import type { Store } from "../store/store.ts";
import { hashOf, newToken } from "../team/tokens.ts";

/** A ticket is what `ai-memory web` puts in an address. It is exchanged once, for a cookie. */
export const LIFETIMES_MS = { ticket: 2 * MINUTE_MS, cookie: 14 * DAY_MS };

type Kind = keyof typeof LIFETIMES_MS;

export async function issue({ db }: Store, kind: Kind, tokenHash: string): Promise<string> {
  const secret = newToken();
  const now = Date.now();
  await db.deleteFrom("sign_ins").where("expires_at", "<=", now).execute();
  const row = { hash: hashOf(secret), kind, token_hash: tokenHash, expires_at: now + LIFETIMES_MS[kind] };
  await db.insertInto("sign_ins").values(row).execute();
  return secret;
}

const live = (row: { token_hash: string; expires_at: number } | undefined): string | undefined =>
  row && row.expires_at > Date.now() ? row.token_hash : undefined;

/** The hash of the token that a cookie stands for. */
export async function tokenHashOf({ db }: Store, cookie: string): Promise<string | undefined> {
  const rows = db.selectFrom("sign_ins").selectAll().where("kind", "=", "cookie");
  return live(await rows.where("hash", "=", hashOf(cookie)).executeTakeFirst());
}

/** Ends a secret, and returns the hash of the token that it stood for. Of two callers, only one gets it. */
export async function spend({ db }: Store, kind: Kind, secret: string): Promise<string | undefined> {
  const removal = db.deleteFrom("sign_ins").where("kind", "=", kind).where("hash", "=", hashOf(secret));
  return live(await removal.returningAll().executeTakeFirst());
}
