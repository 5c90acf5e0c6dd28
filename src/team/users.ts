import { Failure } from "../host/failure.ts";
import type { Store } from "../store/store.ts";
import type { User } from "../store/team-tables.ts";
import { hashOf, newToken } from "./tokens.ts";

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}._@+-]{0,63}$/u;

const tidy = (name: string): string => name.trim().normalize("NFKC").toLowerCase();

export async function requireUser({ db }: Store, name: string): Promise<User> {
  const user = await db.selectFrom("users").selectAll().where("name", "=", tidy(name)).executeTakeFirst();
  if (!user)
    throw new Failure("not_found", `There is no user "${name}". \`ai-memory user add\` on the server makes one.`);
  return user;
}

export async function createUser({ db }: Store, wanted: string): Promise<{ name: string; token: string }> {
  const name = tidy(wanted);
  // That is how the data directory's owner is shown to users.
  if (!NAME.test(name) || name === "owner") {
    throw new Failure("invalid", 'A user\'s name is up to 64 letters, digits and . _ @ + -, and is not "owner".');
  }
  const token = newToken();
  const added = await db
    .insertInto("users")
    .values({ name, token_hash: hashOf(token), created_at: Date.now() })
    .onConflict((conflict) => conflict.doNothing())
    .returning("name")
    .executeTakeFirst();
  if (!added)
    throw new Failure("conflict", `There is already a user "${name}". \`user rotate-token\` gives a new token.`);
  return { name, token };
}

export async function updateUser(store: Store, wanted: string, changes: Partial<User>): Promise<string> {
  const { name } = await requireUser(store, wanted);
  await store.db.updateTable("users").set(changes).where("name", "=", name).execute();
  return name;
}
