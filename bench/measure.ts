// Takes the samples. Rows, stores and the yardsticks all take turns, so that a busy moment slows them alike.
import { type Stage, timed } from "./stage.ts";

/** A row stops early on a store once it has used this much, its preparations included. */
const ROW_BUDGET_MS = 2500;
const TARGET_ROW_BUDGET_MS = 30_000;
const ROWS_PER_YARDSTICK = 5;

/** Returns the milliseconds that the measured part took. */
type Sampler = () => number | Promise<number>;

export interface Row {
  name: string;
  /** The commands, tools and routes that it times, besides the one that it is named after. */
  covers?: string[];
  /** The ratio to stay within. */
  target?: number;
  /** It asks a running server, so no process is started in its time. */
  isRequest?: boolean;
  /** Default: the median. */
  quantile?: number;
  samplesPerRound?: number;
  /** Sets the scene once. What must be stopped afterwards goes on `cleanup`. */
  on(stage: Stage, cleanup: AsyncDisposableStack): Sampler | Promise<Sampler>;
}

export interface Measured {
  nodeMs: number;
  emptyMs: number;
  /** One figure for each stage. */
  results: { row: Row; ms: number[]; ratios: number[] }[];
}

export async function elapsed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** For what several rows share: it is made when the first of them asks. */
export function perStage<Made, Rest extends unknown[]>(make: (stage: Stage, ...rest: Rest) => Made): typeof make {
  const made = new WeakMap<Stage, Made>();
  return (stage, ...rest) => made.getOrInsertComputed(stage, () => make(stage, ...rest));
}

export const quantileOf = (samples: number[], share = 0.5): number =>
  samples.toSorted((a, b) => a - b)[Math.floor(samples.length * share)] ?? Number.NaN;

export async function measure(rows: Row[], stages: Stage[], rounds: number): Promise<Measured> {
  await using cleanup = new AsyncDisposableStack();
  const cells: { row: Row; sample: Sampler; samples: number[]; spentMs: number }[] = [];
  for (const row of rows) {
    for (const stage of stages) cells.push({ row, sample: await row.on(stage, cleanup), samples: [], spentMs: 0 });
  }
  const node: number[] = [];
  const empty: number[] = [];
  for (let round = 0; round < rounds; round++) {
    for (const [index, cell] of cells.entries()) {
      // Whatever runs straight after Node finds the caches cold, so the cells take turns at that too.
      if ((index + round) % Math.min(cells.length, ROWS_PER_YARDSTICK * stages.length) === 0) {
        node.push(timed(["node", "-e", "0"]).ms);
        empty.push(timed(["true"]).ms);
      }
      if (cell.spentMs > (cell.row.target ? TARGET_ROW_BUDGET_MS : ROW_BUDGET_MS)) continue;
      const began = performance.now();
      for (let taken = 0; taken < (cell.row.samplesPerRound ?? 1); taken++) cell.samples.push(await cell.sample());
      cell.spentMs += performance.now() - began;
    }
  }
  const emptyMs = quantileOf(empty);
  const nodeMs = quantileOf(node) - emptyMs;
  const results = [...Map.groupBy(cells, ({ row }) => row)].map(([row, own]) => {
    const ms = own.map(({ samples }) => quantileOf(samples, row.quantile) - (row.isRequest ? 0 : emptyMs));
    return { row, ms, ratios: ms.map((each) => each / nodeMs) };
  });
  return { nodeMs, emptyMs, results };
}
