// Requests to one server. Whatever is not plainly its answer is a failure, and moves nothing.

import { Failure, type FailureCode } from "../host/failure.ts";
import { decoded, type Fields, text } from "../host/fields.ts";
import { STAMP } from "./protocol.ts";

const REQUEST_MAX_MS = 30_000;
const REFUSALS: Record<number, FailureCode> = { 400: "invalid", 403: "forbidden", 404: "not_found", 409: "conflict" };

export interface Link {
  server: string;
  token: string;
  /** On the clock of `performance.now`. */
  deadline: number;
}

/** The server is down, out of reach or busy. That is ordinary, and nothing to trouble the user with. */
export class Offline extends Failure {
  constructor(server: string, why: string) {
    super("unavailable", `${server} ${why}. Everything is kept here until it does.`);
  }
}

export async function ask({ server, token, deadline }: Link, path: string, body?: object): Promise<Fields> {
  const reconnect = `Run \`ai-memory connect ${server}\``;
  if (!/^[!-~]+$/.test(token)) throw new Failure("forbidden", `There is no usable token for ${server}. ${reconnect}.`);
  let status: number;
  let answer: Fields;
  try {
    const response = await fetch(`${server}/sync${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: body && JSON.stringify(body),
      redirect: "manual",
      signal: AbortSignal.timeout(Math.max(1, Math.min(REQUEST_MAX_MS, Math.ceil(deadline - performance.now())))),
    });
    status = response.status;
    answer = decoded(await response.text());
  } catch (error) {
    const reason =
      error instanceof Error && "code" in error ? ` (${error.name === "TimeoutError" ? "timeout" : error.code})` : "";
    throw new Offline(server, `does not answer${reason}`);
  }
  if (status === 200 && answer.protocol === STAMP.protocol) return answer;
  if (status === 401)
    throw new Failure("forbidden", `${server} does not accept the token. ${reconnect} with a new one.`);
  if (status === 429 || status >= 500) throw new Offline(server, `does not answer (HTTP ${status})`);
  const refusal = REFUSALS[status];
  if (refusal && text(answer.error)) throw new Failure(refusal, `${server}: ${text(answer.error)}`);
  throw new Failure(
    "unavailable",
    `${server} answered HTTP ${status}, but not as an ai-memory server of this version does. Is a proxy or a login page in the way?`,
  );
}
