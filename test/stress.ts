// The fault scenarios at full size. SEED chooses other moments to kill at.
import { expect, test } from "bun:test";
import { importCosts, killsAtRandom, sessionsLeaveNothing, writersAtOnce } from "./support/faults.ts";

const MEMORY_MAX_BYTES = 200e6;

test("16 writers of 100 events each lose none", () => writersAtOnce(16, 100));

test("200 kills lose and double nothing", async () => {
  expect(await killsAtRandom(15, 14)).toBeGreaterThanOrEqual(200);
});

test.if(process.platform === "linux")("200 sessions leave no process", () => sessionsLeaveNothing(200));

test("100,000 events in a 500 MB transcript import within 200 MB of memory and 1 KB of disk each", async () => {
  const costs = await importCosts(100_000, 4400);
  console.log(costs);
  expect(costs.transcriptBytes).toBeGreaterThan(500e6);
  expect(costs.memoryBytes).toBeLessThan(MEMORY_MAX_BYTES);
  expect(costs.storeBytes).toBeLessThan(100_000 * 1024);
});
