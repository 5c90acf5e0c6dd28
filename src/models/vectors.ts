// One vector for each page, and the pages that lie nearest to a query.
import { clip } from "../events/clip.ts";
import { redact } from "../events/redact.ts";
import type { Nearest } from "../search/pages.ts";
import { isUnexpired, selectPages } from "../store/pages.ts";
import { type Store, write } from "../store/store.ts";
import { type Manner, metered, tokensIn } from "./call.ts";
import { ModelFault, shrinking } from "./fault.ts";
import { type Caller, endpointOf, nameOf } from "./providers.ts";

/** Within the 2,048 tokens or more that hosted models take. */
const TEXT_MAX_BYTES = 6000;
const PAGES_PER_CALL = 32;
/** Every page is somewhat near any query. */
const SIMILARITY_FLOOR = 0.25;
const BYTE_MAX = 127;

/** A byte for each dimension, which leaves a cosine all but unchanged. */
function quantised(vector: number[]): Int8Array {
  const largest = vector.reduce((most, part) => Math.max(most, Math.abs(part)), 0);
  return Int8Array.from(vector, (part) => Math.round((part / largest) * BYTE_MAX));
}

function cosine(a: Int8Array, b: Int8Array): number {
  let [product, aSquared, bSquared] = [0, 0, 0];
  for (let index = 0; index < a.length; index++) {
    const x = a[index] ?? 0;
    const y = b[index] ?? 0;
    product += x * y;
    aSquared += x * x;
    bSquared += y * y;
  }
  return product / Math.sqrt(aSquared * bSquared);
}

function vectorsOf(caller: Caller, texts: string[], isQuery: boolean, manner: Manner = {}): Promise<Int8Array[]> {
  const { config } = caller;
  const endpoint = endpointOf(caller, "embedding");
  const request = { values: texts.map(redact), isQuery, dimensions: config.embedding_dim || undefined };
  return metered(caller, endpoint, {
    ...manner,
    estimatedTokens: tokensIn(...texts),
    timeoutMs: isQuery ? config.embedding_query_timeout_ms : config.llm_timeout_secs * 1000,
    send: async (deadline) => (await import("./sdk.ts")).embed(endpoint, request, deadline),
    read(vectors) {
      const size = request.dimensions ?? (vectors[0]?.length || 1);
      const isWhole = vectors.length === texts.length && vectors.every(({ length }) => length === size);
      if (isWhole) return vectors.map(quantised);
      throw new ModelFault(`${endpoint.provider} did not send one vector of size ${size} for each text.`);
    },
  });
}

/** Vectors of another model, or cut to another size, cannot be compared with today's. */
export const embedderOf = (caller: Caller): string =>
  nameOf(endpointOf(caller, "embedding")) + (caller.config.embedding_dim ? `@${caller.config.embedding_dim}` : "");

const inScope = ({ db }: Store, projectIds: readonly string[] | undefined) =>
  db
    .selectFrom("pages")
    .where("pages.kind", "!=", "lint")
    .$if(projectIds !== undefined, (pages) => pages.where("pages.project_id", "in", projectIds ?? []));

const lacking = (caller: Caller, projectIds?: readonly string[]) =>
  inScope(caller.store, projectIds).where(({ not, exists, selectFrom }) =>
    not(
      exists(
        selectFrom("page_vectors")
          .select("model")
          .whereRef("page_vectors.seq", "=", "pages.seq")
          .where("model", "=", embedderOf(caller)),
      ),
    ),
  );

export async function countLacking(caller: Caller, projectIds?: readonly string[]): Promise<number> {
  const counted = lacking(caller, projectIds).select(({ fn }) => fn.countAll().as("pages"));
  return Number((await counted.executeTakeFirstOrThrow()).pages);
}

export async function dropVectors({ store }: Caller, projectIds?: readonly string[]): Promise<void> {
  await store.db.deleteFrom("page_vectors").where("seq", "in", inScope(store, projectIds).select("seq")).execute();
}

/** Another model can come to answer to the same name. Its forerunner's vectors then count as lacking, and are replaced. */
async function dropOtherSizes(caller: Caller, size: number): Promise<void> {
  const { store } = caller;
  const stale = inScope(store, undefined)
    .innerJoin("page_vectors", "page_vectors.seq", "pages.seq")
    .select("pages.seq")
    .where("model", "=", embedderOf(caller))
    .where("size", "!=", size);
  if (await stale.limit(1).executeTakeFirst())
    await store.db.deleteFrom("page_vectors").where("seq", "in", stale).execute();
}

/** One small call, which throws unless the provider works. */
export async function tryProvider(caller: Caller): Promise<void> {
  const [vector] = await vectorsOf(caller, ["ready"], false, { isDemanded: true });
  if (vector) await dropOtherSizes(caller, vector.length);
}

/** Embeds the newest few of the pages that lack a vector, and returns how many it took. */
export async function embedSome(caller: Caller, projectIds?: readonly string[], manner?: Manner): Promise<number> {
  const due = lacking(caller, projectIds).select("seq").orderBy("seq", "desc").limit(PAGES_PER_CALL);
  const pages = await selectPages(caller.store).where("pages.seq", "in", due).execute();
  if (pages.length === 0) return 0;
  const vectors = await shrinking(TEXT_MAX_BYTES, (maxBytes, isLastTry) => {
    const texts = pages.map(({ title, body }) => clip(`${title}\n${body}`, maxBytes));
    return vectorsOf(caller, texts, false, { ...manner, canShrink: !isLastTry });
  });
  await write(caller.store, async (locked) => {
    for (const [place, { seq, digest }] of pages.entries()) {
      // The page may have been changed or deleted in the meantime.
      const current = await selectPages(locked).where("pages.seq", "=", seq).executeTakeFirst();
      const bytes = vectors[place];
      if (!bytes || current?.digest !== digest) continue;
      const vector = new Uint8Array(bytes).toBase64();
      const row = { seq, digest, model: embedderOf(caller), size: bytes.length, vector };
      await locked.db
        .insertInto("page_vectors")
        .values(row)
        .onConflict((conflict) => conflict.column("seq").doUpdateSet(row))
        .execute();
    }
  });
  return pages.length;
}

/** Embeds the query, once, and returns a way to search any scope with it. */
export async function nearestTo(caller: Caller, query: string): Promise<Nearest> {
  const [wanted = new Int8Array()] = await vectorsOf(caller, [clip(query, TEXT_MAX_BYTES)], true);
  await dropOtherSizes(caller, wanted.length);
  return async ({ projectIds, limit, includeExpired }) => {
    const rows = await inScope(caller.store, projectIds)
      .$if(!includeExpired, (pages) => pages.where(isUnexpired))
      .innerJoin("page_vectors", "page_vectors.seq", "pages.seq")
      .selectAll("pages")
      .select("vector")
      .where("model", "=", embedderOf(caller))
      .where("size", "=", wanted.length)
      .execute();
    return rows
      .map(({ vector, ...page }) => ({
        page,
        similarity: cosine(wanted, new Int8Array(Uint8Array.fromBase64(vector).buffer)),
      }))
      .filter(({ similarity }) => similarity >= SIMILARITY_FLOOR)
      .sort((a, b) => b.similarity - a.similarity)
      .slice(0, limit);
  };
}
