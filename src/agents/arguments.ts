// Reads and extends an agent's own command line.

export const hasFlag = (args: string[], ...flags: string[]): boolean =>
  args.some((arg) => flags.includes(arg.split("=", 1)[0] ?? ""));

export const hasPromptFlag = (args: string[]): boolean => hasFlag(args, "-p", "--prompt");

/** Any flag that is named in neither is taken to have one value. */
export interface Grammar {
  switches: RegExp;
  lists: RegExp;
}

/** The index of the first word that is neither a flag nor a flag's value, or -1. */
export function firstOperand(args: string[], { switches, lists }: Grammar): number {
  let valuesDue = 0;
  for (const [index, arg] of args.entries()) {
    if (arg === "--") return index + 1 < args.length ? index + 1 : -1;
    if (arg.startsWith("-")) valuesDue = lists.test(arg) ? Infinity : switches.test(arg) || arg.includes("=") ? 0 : 1;
    else if (valuesDue-- === 0) return index;
  }
  return -1;
}

/** `args` with the value of one of `flags` changed, in either spelling, or nothing when none of them is there. */
export function withValue(args: string[], flags: string[], change: (value: string) => string): string[] | undefined {
  const index = args.findLastIndex((arg) => hasFlag([arg], ...flags));
  const word = args[index];
  if (word === undefined) return undefined;
  const valueAt = word.indexOf("=") + 1;
  return valueAt > 0
    ? args.with(index, word.slice(0, valueAt) + change(word.slice(valueAt)))
    : args.toSpliced(index + 1, 1, change(args[index + 1] ?? ""));
}

/** Puts the brief before what the user gave one of `flags`: given twice, a flag loses one of its values. */
export const withBriefIn = (args: string[], flags: string[], brief: string): string[] | undefined =>
  withValue(args, flags, (theirs) => `${brief}\n\n${theirs}`);
