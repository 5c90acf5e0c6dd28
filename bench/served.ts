// The stage's store, served on a port of its own.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SIGN_IN } from "../src/web/urls.ts";
import { perStage } from "./measure.ts";
import type { Stage } from "./stage.ts";

export type Body = URLSearchParams | object;

/** Resolves once the command has printed its address. */
export async function listen(stage: Stage, command: string[]) {
  const server = stage.spawn([...command, "--bind", "127.0.0.1:0"]);
  let printed = "";
  for await (const chunk of server.stdout.values({ preventCancel: true })) {
    printed += Buffer.from(chunk).toString();
    const origin = /(http:\/\/127\.0\.0\.1:\d+)\D/.exec(printed)?.[1];
    if (origin) return { origin, [Symbol.asyncDispose]: () => server[Symbol.asyncDispose]() };
  }
  throw new Error(`${command.join(" ")} ended: ${await server.stderr.text()}`);
}

/** Asks as the owner, with both the token and the web view's cookie. */
export const served = perStage(async (stage, cleanup: AsyncDisposableStack) => {
  const { origin } = cleanup.use(await listen(stage, ["serve"]));
  const token = readFileSync(join(stage.dataDir, "token"), "utf8").trim();
  let cookie = "";

  async function ask(method: string, path: string, body?: Body): Promise<string> {
    const isForm = body instanceof URLSearchParams;
    const response = await fetch(origin + path, {
      method,
      redirect: "manual",
      body: isForm ? body : JSON.stringify(body),
      headers: {
        origin,
        cookie,
        authorization: `Bearer ${token}`,
        accept: "application/json, text/event-stream",
        "content-type": isForm ? "application/x-www-form-urlencoded" : "application/json",
      },
    });
    const text = await response.text();
    if (response.status >= 400) throw new Error(`${method} ${path} answered ${response.status}: ${text}`);
    if (path === SIGN_IN) cookie = response.headers.get("set-cookie")?.split(";")[0] ?? cookie;
    return text;
  }

  return { origin, token, ask, signIn: () => ask("POST", SIGN_IN, new URLSearchParams({ token })) };
});

export type Served = Awaited<ReturnType<typeof served>>;
