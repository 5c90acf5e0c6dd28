/** The sections of a brief, in order. */
export const SECTIONS = {
  goal: "Goal",
  user: "The user said (at the time)",
  plan: "The agent's plan",
  decided: "Decided",
  failed: "Tried and failed",
  earlier: "Along the way (as things stood then; requests were answered unless marked)",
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
  /** What it stands under, outermost first. Each part is printed once before the lines that share it. */
  under?: string[];
  /** It is an item of a list. */
  isItem?: true;
  /** More of its list comes before it. */
  listWentBefore?: true;
  /** More of its list or paragraph follows it. */
  goesOn?: true;
  /** Says whose words the item holds, where the heading does not. */
  source?: string;
  /** Printed once after the lines of its item: what came of them. */
  outcome?: string;
  byUser?: true;
  /** The number of the request that it belongs to, by which lines under different headings can be put in order. */
  request?: number;
  /** The keys of the lines without which it would mislead. */
  needs?: string[];
}

export interface Candidate extends Line {
  /** How much its kind and age make it worth. Those that are `ESSENTIAL` come first, in the order given. */
  weight: number;
  /** It says what was not done, which no report of what was done can stand in for, however alike their terms. */
  isCaveat?: boolean;
  /** The turn that it is from, where its group does not say. */
  turn?: number;
  /** How many statements of its paragraph, or items of its list, come before it. */
  depth?: number;
  /** It makes no sense without the statement before it. */
  leans?: boolean;
  /** The statement after it takes some of it back. */
  isQualified?: boolean;
}

export const ESSENTIAL = Number.POSITIVE_INFINITY;

const GROUPS_PER_TURN = 100_000;

/** The group of the `position`th event of a turn, whose request is at position 0. */
export const groupAt = (turn: number, position: number): number => turn * GROUPS_PER_TURN + position;

export const turnOf = (group: number): number => Math.floor(group / GROUPS_PER_TURN);

export const positionOf = (group: number): number => group % GROUPS_PER_TURN;

/** Names a line or, with an `offset`, its neighbour in the same message. */
export const keyOf = ({ group, order }: Line, offset = 0): string => `${group} ${order + offset}`;
