// Work is claimed in the same step in which it is found unclaimed: a transaction here, or one on the team's server.
import { type Store, write } from "../store/store.ts";
import type { Session } from "../store/tables.ts";
import { claim } from "./claims.ts";
import type { Offer, Situation } from "./offer.ts";

const CONTESTS_MAX = 3;

/** Decides between machines. After `lost`, the winner's claim is in the store. */
export type Arbiter = (claimed: Session[], receiverId: string, at: number) => Promise<"granted" | "lost" | "unknown">;

export interface Found {
  offer: Offer;
  situation: Situation;
}

/** When the arbiter cannot say, the work is taken all the same: delivering it twice beats losing it. */
export async function take(
  store: Store,
  look: (store: Store) => Promise<Found>,
  { receiverId, at, arbiter }: { receiverId: string; at: number; arbiter?: Arbiter },
): Promise<Found> {
  for (let contest = 0; arbiter && contest < CONTESTS_MAX; contest++) {
    const found = await look(store);
    if (found.offer.kind !== "brief") break;
    const verdict = await arbiter(found.offer.claimed, receiverId, at);
    if (verdict === "unknown") break;
    if (verdict === "lost") continue;
    await claim(store, found.offer.claimed, receiverId, at);
    return found;
  }
  return write(store, async (locked) => {
    const found = await look(locked);
    if ("claimed" in found.offer) await claim(locked, found.offer.claimed, receiverId, at);
    return found;
  });
}
