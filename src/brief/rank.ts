// Orders statements by what each adds, per byte, to those before it.
import { byteLength } from "../events/clip.ts";
import { type Candidate, ESSENTIAL, keyOf, type Line } from "./line.ts";
import { overlap, topicOf } from "./terms.ts";

/** More than any brief can hold. */
const RANKED_MAX_BYTES = 11_000;
/** Each item costs the reader something beyond its bytes, which keeps fragments from winning. */
const ITEM_COST_BYTES = 60;
/** What is left of a term's worth each time a chosen line has it. */
const REPEAT_WORTH = 0.4;
/** What a line is worth when it comes only because another needs it. */
const CONTEXT_WORTH = 0.5;
/** Below this a statement only repeats others. */
const WORTH_FLOOR = 0.001;
const CANDIDATES_MAX = 1200;
const SAME_TOPIC_SHARE = 0.7;

interface Scored {
  line: Candidate;
  topic: Set<string>;
  cost: number;
}

const isUsers = ({ byUser }: Line): boolean => byUser === true;

/** Only the latest word on a topic stands. The user's words give way to none of the agent's. */
function withoutSuperseded(scored: Scored[]): Scored[] {
  const spoken = scored.filter(({ line }) => (line.group ?? -1) >= 0 && line.weight !== ESSENTIAL);
  const byTerm = new Map<string, Scored[]>();
  for (const item of spoken) for (const term of item.topic) byTerm.get(term)?.push(item) ?? byTerm.set(term, [item]);
  const isSuperseded = ({ line, topic }: Scored): boolean => {
    const rarest = [...topic].map((term) => byTerm.get(term) ?? []).sort((a, b) => a.length - b.length);
    // A line that shares most of the terms has one of any few of them.
    return rarest
      .slice(0, Math.floor(topic.size * (1 - SAME_TOPIC_SHARE)) + 1)
      .some((holders) =>
        holders.some(
          (later) =>
            Number(later.line.group) > Number(line.group) &&
            isUsers(later.line) === isUsers(line) &&
            later.line.weight * 2 > line.weight &&
            overlap(topic, later.topic) >= (isUsers(line) ? 1 : SAME_TOPIC_SHARE),
        ),
      );
  };
  const dropped = new Set(spoken.filter(isSuperseded));
  return scored.filter((item) => !dropped.has(item));
}

/** A term is worth less the more statements have it. */
function termWorths(scored: Scored[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { topic } of scored) for (const term of topic) counts.set(term, (counts.get(term) ?? 0) + 1);
  const rarity = (count: number): number => Math.sqrt(Math.log(1 + scored.length / Math.max(count, 2)));
  // Scripts without spaces give a term for every character.
  const density = (term: string): number => (term.charCodeAt(0) > 0x0e00 ? 0.7 : 1);
  return new Map([...counts].map(([term, count]) => [term, (density(term) * rarity(count)) / rarity(1)]));
}

/** Keeps the work of ranking within a bound, however long the thread. */
function shortlist(candidates: Candidate[]): Candidate[] {
  if (candidates.length <= CANDIDATES_MAX) return candidates;
  const kept = new Set(
    candidates
      .toReversed()
      .sort((a, b) => (a.weight === b.weight ? 0 : b.weight - a.weight))
      .slice(0, CANDIDATES_MAX),
  );
  return candidates.filter((line) => kept.has(line));
}

export function rank(candidates: Candidate[]): Line[] {
  const scored = withoutSuperseded(
    shortlist(candidates).map((line) => ({
      line,
      topic: topicOf(line.text),
      cost: byteLength(line.text) + byteLength(line.under?.join() ?? "") / 3 + ITEM_COST_BYTES,
    })),
  );
  const forAgent = termWorths(scored);
  const forUser = new Map(forAgent);
  const forCaveats = new Map(forAgent);
  const byKey = new Map(scored.map((item) => [keyOf(item.line), item]));
  const ranked = new Set<Scored>();
  let bytes = 0;

  /** A line after those that it needs and that are not ranked yet. Empty when one leans on a line that has gone. */
  function bundleOf(item: Scored): Scored[] {
    const bundle = new Set([item]);
    for (const { line } of bundle) {
      for (const key of line.needs ?? []) {
        const need = byKey.get(key);
        if (need && !ranked.has(need)) bundle.add(need);
        else if (!need && key === keyOf(line, -1) && line.leans) return [];
      }
    }
    return [...bundle].reverse();
  }

  function take(item: Scored): void {
    const { line, topic } = item;
    ranked.add(item);
    bytes += byteLength(line.text);
    for (const worths of [forAgent, ...(isUsers(line) ? [forUser] : line.isCaveat ? [forCaveats] : [])]) {
      for (const term of topic) worths.set(term, (worths.get(term) ?? 0) * REPEAT_WORTH);
    }
  }

  function worthOf(item: Scored): number {
    let gain = 0;
    let cost = 0;
    for (const { line, topic, cost: own } of bundleOf(item)) {
      const worths = line.section === "user" ? forUser : line.isCaveat ? forCaveats : forAgent;
      const weight = line === item.line ? line.weight : line.weight * CONTEXT_WORTH;
      for (const term of topic) gain += weight * (worths.get(term) ?? 0);
      cost += own;
    }
    return cost && gain / cost;
  }

  for (const item of scored) if (item.line.weight === ESSENTIAL) take(item);
  const waiting = scored
    .filter((item) => !ranked.has(item))
    .map((item) => ({ item, worth: worthOf(item) }))
    .sort((a, b) => a.worth - b.worth);
  const wait = (item: Scored, worth: number): void => {
    waiting.splice(waiting.findLastIndex((other) => other.worth <= worth) + 1, 0, { item, worth });
  };
  // Worth rises only when a line that is needed is taken. So the best is found by scoring again those that reach the top.
  for (let best = waiting.pop(); best && best.worth >= WORTH_FLOOR && bytes < RANKED_MAX_BYTES; best = waiting.pop()) {
    if (ranked.has(best.item)) continue;
    const worth = worthOf(best.item);
    if (worth < best.worth) {
      wait(best.item, worth);
      continue;
    }
    const bundle = bundleOf(best.item);
    for (const item of bundle) take(item);
    const keys = bundle.map(({ line }) => keyOf(line));
    for (const item of scored) {
      if (!ranked.has(item) && item.line.needs?.some((key) => keys.includes(key))) wait(item, worthOf(item));
    }
  }
  return [...ranked].map(({ line: { weight, isCaveat, turn, depth, leans, isQualified, ...line } }) => line);
}
