// What optional models leave behind. All of it is this store's own, and can be made again.

export interface ModelTables {
  summaries: {
    session_id: string;
    model: string;
    /** When the session had last worked, as the model saw it. */
    worked_at: number;
    /** The session's `work` when a call was last paid for, whether or not that gave anything. */
    tried: number;
    /** A JSON list of `Statement`s. */
    statements: string;
  };
  /** `seq` and `digest` are the page's. `vector` is `size` signed bytes, in Base64. */
  page_vectors: { seq: number; digest: string; model: string; size: number; vector: string };
  /** `day` is a UTC date. A call that is under way counts for the most that it may cost. */
  model_spending: { role: "llm" | "embedding"; day: string; tokens: number; calls: number };
}
