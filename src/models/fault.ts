import { clip, oneLine } from "../events/clip.ts";
import { redact } from "../events/redact.ts";
import { Failure } from "../host/failure.ts";

const DETAIL_MAX_BYTES = 300;
const TOO_LONG =
  /context.{0,20}(?:length|window|size|limit)|too (?:long|large|many tokens)|token count|max\w*.{0,30}tokens/i;

interface Circumstances {
  /** The provider's own words. They may quote the request, so they are shown to whoever asked and never kept. */
  detail?: string;
  /** No model ran, so nothing was spent. */
  isFree?: boolean;
  isTooLong?: boolean;
  retryAfterMs?: number;
}

/** Why a call to a model gave nothing. */
export class ModelFault extends Failure {
  readonly reason: string;
  readonly circumstances: Circumstances;

  constructor(reason: string, circumstances: Circumstances = {}) {
    const detail = clip(oneLine(redact(circumstances.detail ?? "")), DETAIL_MAX_BYTES);
    super("unavailable", detail ? `${reason} It said: ${detail}` : reason);
    this.reason = reason;
    this.circumstances = circumstances;
  }
}

export const saysTooLong = (message: string): boolean => TOO_LONG.test(message);

/** Sends again, with half as much each time, what a model finds too long. */
export async function shrinking<Result>(
  maxBytes: number,
  send: (maxBytes: number, isLastTry: boolean) => Promise<Result>,
  halvings = 4,
): Promise<Result> {
  try {
    return await send(maxBytes, halvings === 0);
  } catch (error) {
    if (halvings === 0 || !(error instanceof ModelFault && error.circumstances.isTooLong)) throw error;
    return shrinking(Math.floor(maxBytes / 2), send, halvings - 1);
  }
}
