// One scripted step, as each of the four model APIs would send it.

export interface Turn {
  text?: string;
  tool?: string;
  /** A string goes out as a custom tool call of the Responses API. */
  input?: unknown;
  namespace?: string;
}

type Protocol = (turn: Turn, request: { url: string; stream: boolean }) => Response;

let serial = 0;
const newId = (prefix: string): string => `${prefix}_${++serial}`;

const stream = (lines: string[]): Response =>
  new Response(lines.map((line) => `${line}\n\n`).join(""), { headers: { "content-type": "text/event-stream" } });
const data = (value: unknown): string => `data: ${JSON.stringify(value)}`;
const named = (type: string, value: object): string => `event: ${type}\n${data({ type, ...value })}`;

const messages: Protocol = ({ text, tool, input }) => {
  const usage = { input_tokens: 100, output_tokens: 10 };
  const blocks = [];
  if (text) blocks.push({ start: { type: "text", text: "" }, delta: { type: "text_delta", text } });
  if (tool) {
    const delta = { type: "input_json_delta", partial_json: JSON.stringify(input) };
    blocks.push({ start: { type: "tool_use", id: newId("toolu"), name: tool, input: {} }, delta });
  }
  const message = { id: newId("msg"), type: "message", role: "assistant", model: "mock", content: [], usage };
  return stream([
    named("message_start", { message }),
    ...blocks.flatMap(({ start, delta }, index) => [
      named("content_block_start", { index, content_block: start }),
      named("content_block_delta", { index, delta }),
      named("content_block_stop", { index }),
    ]),
    named("message_delta", { delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage }),
    named("message_stop", {}),
  ]);
};

const responses: Protocol = ({ text, tool, input, namespace }) => {
  const id = newId("resp");
  const items: object[] = [];
  if (text) {
    const phase = tool ? "commentary" : "final_answer";
    items.push({
      type: "message",
      role: "assistant",
      id: newId("msg"),
      phase,
      content: [{ type: "output_text", text }],
    });
  }
  if (tool) {
    const call = { call_id: newId("call"), name: tool, namespace };
    items.push(
      typeof input === "string"
        ? { type: "custom_tool_call", ...call, input }
        : { type: "function_call", ...call, arguments: JSON.stringify(input) },
    );
  }
  const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
  return stream([
    named("response.created", { response: { id } }),
    ...items.map((item) => named("response.output_item.done", { item })),
    named("response.completed", { response: { id, usage } }),
  ]);
};

const chatCompletions: Protocol = ({ text, tool, input }, request) => {
  const call = {
    index: 0,
    id: newId("call"),
    type: "function",
    function: { name: tool, arguments: JSON.stringify(input) },
  };
  const message = { role: "assistant", content: text ?? null, tool_calls: tool ? [call] : undefined };
  const finish_reason = tool ? "tool_calls" : "stop";
  const head = { id: newId("chatcmpl"), created: 1, model: "mock" };
  const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
  if (!request.stream) {
    return Response.json({
      ...head,
      object: "chat.completion",
      choices: [{ index: 0, message, finish_reason }],
      usage,
    });
  }
  const chunk = { ...head, object: "chat.completion.chunk" };
  return stream([
    data({ ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] }),
    data({ ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage }),
    "data: [DONE]",
  ]);
};

const generateContent: Protocol = ({ text, tool, input }, { url }) => {
  const parts = [...(text ? [{ text }] : []), ...(tool ? [{ functionCall: { name: tool, args: input } }] : [])];
  const reply = {
    candidates: [{ index: 0, content: { role: "model", parts }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 },
  };
  return url.includes(":stream") ? stream([data(reply)]) : Response.json(reply);
};

const PROTOCOLS: [RegExp, Protocol][] = [
  [/\/v1\/messages$/, messages],
  [/\/v1\/responses$/, responses],
  [/\/chat\/completions$/, chatCompletions],
  [/generateContent$/i, generateContent],
];

export const protocolOf = (path: string): Protocol | undefined => PROTOCOLS.find(([route]) => route.test(path))?.[1];
