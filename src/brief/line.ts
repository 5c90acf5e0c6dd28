/** The sections of a brief, in order. */
export const SECTIONS = {
  goal: "Goal",
  user: "The user said (oldest first)",
  plan: "The agent's plan",
  decided: "Decided",
  failed: "Tried and failed",
  earlier: "Along the way (oldest first; later items override earlier ones)",
  state: "State",
  last: "The agent's last words",
  next: "Next",
} as const;

export type Section = keyof typeof SECTIONS;

/** One statement that a brief may hold. */
export interface Line {
  section: Section;
  text: string;
  /** Its place within the section. Consecutive statements of one message differ by one. */
  order: number;
  /** Lines of one message are printed as one item. */
  group?: number;
  /** Printed once before the lines that share it. */
  lead?: string;
  /** More of its list follows it. */
  listGoesOn?: true;
  /** Says whose words the item holds, where the heading does not. */
  source?: string;
  byUser?: true;
}

export interface Candidate extends Line {
  /** How much its kind and age make it worth. Those that are `ESSENTIAL` come first, in the order given. */
  weight: number;
  /** It says what was not done, which no report of what was done can stand in for, however alike their terms. */
  isCaveat?: boolean;
}

export const ESSENTIAL = Number.POSITIVE_INFINITY;

/** The group of the `position`th event of a turn, whose request is at position 0. */
export const groupAt = (turn: number, position: number): number => turn * 100_000 + position;
