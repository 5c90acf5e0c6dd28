import { Failure } from "../host/failure.ts";
import { type Fields, isFields } from "../host/fields.ts";
import { allowCompiling } from "../host/jit.ts";

const PAYLOAD_MAX_BYTES = 32 * 1024 * 1024;
const LARGE_PAYLOAD_BYTES = 16 * 1024;
const STDIN_WAIT_MS = 700;

/** Whatever has arrived when the input ends or, if it is never closed, when time is up. */
async function readStdin(): Promise<string> {
  const reader = Bun.stdin.stream().getReader();
  const timer = setTimeout(() => reader.cancel(), STDIN_WAIT_MS);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    // The excess is read and dropped, so that the agent's write does not fail.
    size += read.value.length;
    if (size <= PAYLOAD_MAX_BYTES) chunks.push(read.value);
  }
  clearTimeout(timer);
  if (size > LARGE_PAYLOAD_BYTES) allowCompiling();
  if (size > PAYLOAD_MAX_BYTES) throw new Failure("invalid", `its input is over ${PAYLOAD_MAX_BYTES / 2 ** 20} MiB`);
  const bytes = Bun.concatArrayBuffers(chunks);
  const input = new TextDecoder().decode(bytes);
  // Freed now, this memory serves the parser, which would otherwise wait for the system to hand out new pages.
  if (size > LARGE_PAYLOAD_BYTES) bytes.transfer(0);
  return input;
}

export async function readPayload(): Promise<Fields> {
  const input = (await readStdin()).trim();
  let payload: unknown;
  try {
    payload = JSON.parse(input || "{}");
  } catch {
    // The parser's message quotes the input, which is not redacted yet.
    throw new Failure("invalid", "its input is not valid JSON");
  }
  if (isFields(payload)) return payload;
  throw new Failure("invalid", "its input is not a JSON object");
}
