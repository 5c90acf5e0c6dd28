import type { Sighting } from "../events/event.ts";
import type { Fields } from "../host/fields.ts";
import type { Environment } from "../host/host.ts";
import type { Moment } from "./moments.ts";
import type { Setup } from "./setup.ts";
import type { TranscriptFormat } from "./transcript.ts";

/** One coding agent. Every hook loads all of these rows, so whatever a hook does not need is imported lazily. */
export interface Agent {
  id: string;
  title: string;
  /** Other spellings of `--agent`. */
  aliases: string[];
  hooks?: HookAdapter;
  /** For an agent that also runs the hooks installed for others: whose, and how its calls to them give it away. */
  guest?: { of: string[]; recognises(payload: Fields, env: Environment): boolean };
  transcripts?: () => Promise<TranscriptFormat>;
  setup?: () => Promise<{ setup: Setup }>;
}

export interface HookAdapter {
  read(moment: Moment, payload: Fields, env: Environment): HookReport;
  /** The moments at which injected text really reaches the model. Nothing is claimed at any other. */
  injectsAt: readonly Moment[];
  /** Whether this command line runs it without a person, for an agent whose hooks do not tell. */
  isUnattended?(words: string[]): boolean;
  /** What the hook prints. */
  answer(moment: Moment, injection: Injection): string;
}

/** What one hook call says. */
export interface HookReport {
  sessionId?: string;
  /** Where the session started, as far as the agent tells. */
  cwd?: string;
  transcript?: string;
  /** Whether a person is at the keyboard, when the agent tells. */
  attended?: boolean;
  /** Comes from a subagent, which receives nothing and claims nothing. */
  delegated?: boolean;
  sightings: Sighting[];
}

export interface Injection {
  /** For the model. */
  context?: string;
  /** One line for the user. */
  notice?: string;
}
