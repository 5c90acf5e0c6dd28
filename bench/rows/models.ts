// The commands that need a model, against one that answers at once.
import type { Row } from "../measure.ts";
import { newPage } from "../props.ts";
import type { Stage } from "../stage.ts";

const VECTOR = Array.from({ length: 384 }, (_, place) => Math.sin(place));

const instantModel = () =>
  Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    routes: {
      "/v1/chat/completions": () => Response.json({ choices: [{ message: { content: "ok" }, finish_reason: "stop" }] }),
      "/v1/embeddings": async (request) => {
        const { input } = (await request.json()) as { input: string[] };
        return Response.json({ data: input.map((_, index) => ({ index, embedding: VECTOR })) });
      },
    },
  });

function withModel(name: string, role: "LLM" | "EMBEDDING", prepare?: (stage: Stage) => unknown): Row {
  return {
    name: `\`${name}\``,
    covers: [name],
    async on(stage, cleanup) {
      const env = {
        [`AI_MEMORY_${role}_PROVIDER`]: "openai-compat",
        [`AI_MEMORY_${role}_MODEL`]: "instant",
        [`AI_MEMORY_${role}_BASE_URL`]: cleanup.use(instantModel()).url.origin,
      };
      await stage.runBeside([name], env);
      return async () => {
        prepare?.(stage);
        return (await stage.runBeside([name], env)).ms;
      };
    },
  };
}

export const MODEL_ROWS: Row[] = [withModel("llm-test", "LLM"), withModel("embed", "EMBEDDING", newPage)];
