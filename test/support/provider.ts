// A loopback server that speaks each provider's wire format, and a world that is set up to use it.
import { World } from "./world.ts";

export const KEY = "key-for-the-loopback-provider";

export interface Call {
  path: string;
  headers: Headers;
  raw: string;
  body: ReturnType<typeof JSON.parse>;
}

type Reply = string | Response | undefined;

const CHAT: [RegExp, (text: string) => object][] = [
  [
    /^\/v1\/messages$/,
    (text) => ({
      id: "msg_1",
      type: "message",
      role: "assistant",
      content: [{ type: "text", text }],
      stop_reason: "end_turn",
      usage: { input_tokens: 900, output_tokens: 100 },
    }),
  ],
  [
    /^\/v1\/responses$/,
    (text) => ({
      id: "resp_1",
      output: [
        { type: "message", role: "assistant", id: "msg_1", content: [{ type: "output_text", text, annotations: [] }] },
      ],
      usage: { input_tokens: 900, output_tokens: 100 },
    }),
  ],
  [
    /^\/v1beta\/models\/[\w.-]+:generateContent$/,
    (text) => ({
      candidates: [{ content: { role: "model", parts: [{ text }] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 900, candidatesTokenCount: 100, totalTokenCount: 1000 },
    }),
  ],
  [
    /^\/v1\/chat\/completions$/,
    (content) => ({
      choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }],
      usage: { prompt_tokens: 900, completion_tokens: 100, total_tokens: 1000 },
    }),
  ],
];

/** Words of one row mean the same. */
const MEANINGS = [/login|sign.in|credential/i, /deploy|release|ship/i, /colou?r|theme/i];

function embeddings({ path, body }: Call) {
  const vector = (text: string) => {
    const parts = MEANINGS.map((meaning) => (meaning.test(text) ? 0.7 : -0.01));
    return [...parts, parts.includes(0.7) ? 0 : 1];
  };
  if (path.endsWith(":embedContent")) return { embedding: { values: vector(body.content.parts[0].text) } };
  if (path.endsWith(":batchEmbedContents")) {
    return { embeddings: body.requests.map(({ content }) => ({ values: vector(content.parts[0].text) })) };
  }
  const data = body.input.map((text: string, index: number) => ({ index, embedding: vector(text) }));
  return { object: "list", data, usage: { prompt_tokens: 10, total_tokens: 10 } };
}

export const refusal = (status: number, message: string, headers = {}) =>
  Response.json({ type: "error", error: { type: "invalid_request_error", message } }, { status, headers });

/** An answer whose statements each cite the first entry, unless they say otherwise. */
export const saying = (...statements: [kind: string, text: string, cites?: string[]][]) =>
  JSON.stringify({ statements: statements.map(([kind, text, cites = ["e1"]]) => ({ kind, text, cites })) });

export class ModelWorld extends World {
  calls: Call[] = [];
  /** The model's words, a whole response, or nothing for the usual. */
  answer: (call: Call) => Reply | Promise<Reply> = () => undefined;
  readonly #server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: (request) => this.#respond(request) });
  readonly url = this.#server.url.origin;
  /** Only the commands run through `use` have these, so the folds that hooks start stay out of the way. */
  settings: Record<string, string> = {};

  constructor(provider = "openai-compat", role = "LLM") {
    super();
    this.settings = {
      [`AI_MEMORY_${role}_PROVIDER`]: provider,
      [`AI_MEMORY_${role}_BASE_URL`]: this.url,
      [`AI_MEMORY_${role}_MODEL`]: provider === "openai-compat" ? "local" : "",
      [provider === "openai-compat" ? `${role}_API_KEY` : `${provider.toUpperCase()}_API_KEY`]: KEY,
    };
  }

  async #respond(request: Request) {
    const raw = await request.text();
    const call = { path: new URL(request.url).pathname, headers: request.headers, raw, body: JSON.parse(raw) };
    this.calls.push(call);
    const reply = await this.answer(call);
    if (reply instanceof Response) return reply;
    if (/embed/i.test(call.path)) return Response.json(embeddings(call));
    const shape = CHAT.find(([route]) => route.test(call.path))?.[1];
    return shape ? Response.json(shape(reply ?? saying())) : refusal(404, "No such route");
  }

  /** Runs a command with the provider set, without keeping the server from answering. */
  async use(args: string[], env = {}) {
    const child = this.spawn(args, { env: { ...this.settings, ...env } });
    const [stdout, stderr, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
    return { stdout, stderr, code };
  }

  async printed(args: string[], env = {}) {
    const { stdout, stderr, code } = await this.use(args, env);
    if (code !== 0) throw new Error(`ai-memory ${args.join(" ")} exited with ${code}: ${stderr}`);
    return stdout;
  }

  async result(args: string[], env = {}) {
    return JSON.parse(await this.printed([...args, "--json"], env));
  }

  /** A session that leaves a failing test behind. */
  work(goal = "Add refresh tokens to the login API. Don't use Redis for them.") {
    const session = this.session();
    session.prompt(goal);
    session.edit("src/auth/refresh.ts");
    session.shell("npm test", "FAIL test/auth.test.ts\nTests: 1 failed, 4 passed", 1);
    session.reply("I have looked at the token table.");
    return session;
  }

  [Symbol.dispose]() {
    void this.#server.stop(true);
  }
}
