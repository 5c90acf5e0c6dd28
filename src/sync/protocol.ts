// The answers under `/sync`. A client trusts none that lacks the stamp: a proxy's login page answers 200 too.
export const STAMP = { protocol: "ai-memory-sync/1" } as const;

export interface Hello {
  /** The id of the server's store. */
  origin: string;
  user: string;
  /** The number of each of the viewer's projects' latest change. */
  heads: Record<string, number>;
}

export interface Exchanged {
  /** The numbers of the pushed records that are now committed. One in neither list is to be sent again. */
  accepted: number[];
  refused: { number: number; reason: string }[];
  /** `teammate` is absent from the viewer's own. */
  records: { teammate?: string; record: unknown }[];
  cursor: number;
  head: number;
}
