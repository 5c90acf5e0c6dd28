// Run where the server's store is. They are not offered over HTTP, so no token can make another.
import { z } from "zod";
import { hashOf, newToken } from "../../team/tokens.ts";
import { createUser, updateUser } from "../../team/users.ts";
import { operation } from "../operation.ts";

const input = z.object({ name: z.string().describe("The user's name") });

export const addUser = operation({
  name: "add",
  description: "Add a user, and print their token, which is shown only this once",
  input,
  run: ({ store }, { name }) => createUser(store, name),
});

export const listUsers = operation({
  name: "list",
  description: "List the users and their projects",
  input: z.object({}),
  onlyReads: true,
  async run({ store: { db } }) {
    const grants = db.selectFrom("grants").innerJoin("projects", "projects.id", "project_id");
    const granted = Map.groupBy(await grants.select(["user_name", "projects.name"]).execute(), (row) => row.user_name);
    const users = await db.selectFrom("users").selectAll().orderBy("name").execute();
    return {
      users: users.map(({ name, created_at, expired_at }) => ({
        name,
        created_at: new Date(created_at).toISOString(),
        expired: expired_at !== null,
        projects: (granted.get(name) ?? []).map((project) => project.name),
      })),
    };
  },
});

export const expireUser = operation({
  name: "expire",
  description: "Refuse a user's token from now on. Their records and projects stay",
  input,
  run: async ({ store }, { name }) => ({
    name: await updateUser(store, name, { expired_at: Date.now() }),
    expired: true,
  }),
});

export const rotateToken = operation({
  name: "rotate-token",
  description: "Replace a user's token. An expired user is let in again",
  input,
  async run({ store }, { name }) {
    const token = newToken();
    return { name: await updateUser(store, name, { token_hash: hashOf(token), expired_at: null }), token };
  },
});
