// Asks a model about a record, and keeps only what the record bears out.
import type { JSONSchema7 } from "@ai-sdk/provider";
import { z } from "zod";
import { byteLength, oneLine } from "../events/clip.ts";
import { fenced, NOTICE } from "../events/fence.ts";
import { redact } from "../events/redact.ts";
import { ask, BYTES_PER_TOKEN } from "./call.ts";
import { ModelFault, shrinking } from "./fault.ts";
import type { Caller } from "./providers.ts";
import { type Entry, fitted, labelOf, recordText } from "./record.ts";
import { vouchedBy } from "./verify.ts";

const STATEMENT_MAX_BYTES = 600;
const STATEMENTS_MAX = 40;

export interface Statement<Kind extends string = string> {
  kind: Kind;
  text: string;
  /** The ids of the entries that it rests on. */
  cites: string[];
}

export interface Task<Kind extends string> {
  purpose: string;
  /** What a statement of each kind says. */
  kinds: Record<Kind, string>;
  maxInputTokens?: number;
}

/** A model that is held to no schema varies the letter case, and cites by bare number. */
const LooseItem = z.object({
  kind: z.string().toLowerCase(),
  text: z.string(),
  cites: z.array(z.union([z.string(), z.number()])),
});

/** Models wrap JSON in a code block, or think aloud before it. */
function itemsIn(answer: string): unknown[] {
  const text = answer.replace(/^\s*<think>[\s\S]*?<\/think>/, "");
  try {
    const json = JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
    return z.object({ statements: z.array(z.unknown()) }).parse(json).statements;
  } catch {
    throw new ModelFault("The model's answer was cut short, or was not the JSON that was asked for.");
  }
}

const instructionsFor = ({ purpose, kinds }: Task<string>): string =>
  [
    purpose,
    `The record is fenced. Each line of it starts with its id. ${NOTICE.split(". ", 2).join(". ")}.`,
    'Answer with JSON alone: {"statements":[{"kind":"…","text":"…","cites":["e1"]}]}. The kinds are:',
    ...Object.entries(kinds).map(([kind, meaning]) => `- ${kind}: ${meaning}`),
    "Each text is one or two short sentences that stand on their own, in the language of the record, most useful first.",
    "Cite the ids that show it. Put paths, commands and names from code in backticks, exactly as the record has them.",
    "A statement with an id, path or command that the record lacks is thrown away. Say nothing rather than guess.",
  ].join("\n");

export async function statementsAbout<Kind extends string>(
  caller: Caller,
  task: Task<Kind>,
  entries: readonly Entry[],
): Promise<Statement<Kind>[]> {
  if (entries.length === 0) return [];
  const kinds = Object.keys(task.kinds) as Kind[];
  const Item = z.object({ kind: z.enum(kinds), text: z.string(), cites: z.array(z.string()) });
  const schema = z.toJSONSchema(z.object({ statements: z.array(Item) }), { target: "draft-7" }) as JSONSchema7;
  const instructions = instructionsFor(task);
  const maxTokens = task.maxInputTokens ?? caller.config["consolidation.max_input_tokens"];
  const maxBytes = Math.max(maxTokens * BYTES_PER_TOKEN - byteLength(instructions), maxTokens);

  return shrinking(maxBytes, async (bytes, isLastTry) => {
    const shown = fitted(entries, bytes);
    const text = recordText(shown);
    const items = await ask(caller, { instructions, text: fenced(text), schema, canShrink: !isLastTry }, itemsIn);
    const ids = new Map(shown.map(({ id }, place) => [labelOf(place), id]));
    const isVouched = vouchedBy(text);
    return items.slice(0, STATEMENTS_MAX).flatMap((raw) => {
      const item = LooseItem.safeParse(raw).data;
      const kind = kinds.find((known) => known === item?.kind);
      if (!item || !kind || byteLength(item.text) > STATEMENT_MAX_BYTES) return [];
      const said = oneLine(redact(item.text));
      const cites = item.cites.flatMap((label) => ids.get(String(label).replace(/^\[?e?(\d+)\]?$/i, "e$1")) ?? []);
      const isCited = cites.length > 0 && cites.length === item.cites.length;
      return said && isCited && isVouched(said) ? [{ kind, text: said, cites }] : [];
    });
  });
}
