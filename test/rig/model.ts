// A model that follows a script: each request of the agent's own loop takes the next step.
import { protocolOf, type Turn } from "./protocols.ts";

export interface Step extends Turn {
  /** Holds the answer back until this resolves. */
  after?: () => Promise<unknown>;
  /** Refuses this request, and its retries. */
  refusal?: { status: number; error: object };
}

export const NEVER: Step = { after: () => new Promise(() => {}) };
export const USAGE_LIMIT: Step = {
  refusal: { status: 429, error: { type: "usage_limit_reached", message: "The usage limit has been reached" } },
};

interface Message {
  role?: string;
  type?: string;
  tools?: unknown[];
}

interface Body {
  stream?: boolean;
  tools?: unknown[];
  messages?: Message[];
  input?: Message[];
  contents?: Message[];
}

/** Titles, summaries, suggestions and an agent's own memory keeping. */
const SIDE_REQUEST = /detailed summary of the conversation|CONTEXT CHECKPOINT COMPACTION|SUGGESTION MODE|task title/i;

/** A prompt that holds this word is answered from the subagent's script. */
export const SUBTASK = "SUBTASK";

export class Model {
  /** The bodies of the requests that took a step of the current script. */
  requests: string[] = [];
  /** Answers the requests that are no part of the agent's own loop. */
  aside = (_body: string): Step => ({ text: "{}" });
  #steps: Step[] = [];
  #subagentSteps: Step[] = [];
  readonly #server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    fetch: (request) => this.#answer(request),
  });
  readonly url = this.#server.url.origin;

  play(steps: Step[], subagentSteps: Step[] = []): void {
    this.requests = [];
    this.#steps = [...steps];
    this.#subagentSteps = [...subagentSteps];
  }

  get finished(): boolean {
    return this.#steps.length + this.#subagentSteps.length === 0;
  }

  stop(): void {
    void this.#server.stop(true);
  }

  #next(body: Body): Step {
    const messages = body.messages ?? body.input ?? body.contents ?? [];
    const prompts = messages.filter(({ role, type }) => role === "user" || type === "agent_message");
    const offersTools = [body, ...messages].some(({ tools }) => tools?.length);
    if (!offersTools || SIDE_REQUEST.test(JSON.stringify(prompts.at(-1) ?? "")))
      return this.aside(JSON.stringify(body));
    this.requests.push(JSON.stringify(body));
    const delegated = this.#subagentSteps.length > 0 && JSON.stringify(prompts).includes(SUBTASK);
    const steps = delegated ? this.#subagentSteps : this.#steps;
    return (steps[0]?.refusal ? steps[0] : steps.shift()) ?? { text: "Done." };
  }

  async #answer(request: Request): Promise<Response> {
    const { pathname } = new URL(request.url);
    if (/count_?tokens$/i.test(pathname)) return Response.json({ input_tokens: 100, totalTokens: 100 });
    const protocol = protocolOf(pathname);
    if (!protocol || request.method !== "POST") return Response.json({}, { status: 404 });
    const body = (await request.json()) as Body;
    const step = this.#next(body);
    await step.after?.();
    if (step.refusal) return Response.json({ error: step.refusal.error }, { status: step.refusal.status });
    return protocol(step, { url: request.url, stream: body.stream === true });
  }
}
