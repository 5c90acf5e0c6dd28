const PATIENCE_MS = 60_000;
const POLL_MS = 50;

export async function until(holds: () => boolean, awaited: () => string): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!holds()) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${awaited()}`);
    await Bun.sleep(POLL_MS);
  }
}
