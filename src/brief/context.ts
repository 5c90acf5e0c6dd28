// A true statement misleads when it is quoted without what it rests on, or without what came of it.
import { basename } from "node:path/posix";
import type { Gone } from "./file-lines.ts";
import { type Candidate, ESSENTIAL, keyOf, type Section, turnOf } from "./line.ts";
import { isAsking } from "./request.ts";
import { endsInQuestion } from "./sentences.ts";
import { TELLING_TERMS_MIN, topicOf } from "./terms.ts";
import { changedFiles, type Turn } from "./turns.ts";
import { says } from "./words.ts";

const NUMBERED_FROM_TURNS = 3;
/** These are about the end of the thread. */
const UNNUMBERED: Section[] = ["last", "next"];

const VALUE = /\b\w*\d\w*/;
const SAME_SUBJECT_SHARE = 0.4;

type Spoken = Candidate & { group: number };

const isSpoken = (line: Candidate): line is Spoken => line.group !== undefined && line.group >= 0;

/** Less those that lean on a statement that is not among them. */
function withoutOrphans(lines: Candidate[]): Candidate[] {
  const kept = new Set<string>();
  return lines.filter((line) => (!line.leans || kept.has(keyOf(line, -1))) && kept.add(keyOf(line)));
}

function numberOf(line: Candidate, turns: Turn[]): number | undefined {
  if (turns.length < NUMBERED_FROM_TURNS || UNNUMBERED.includes(line.section)) return undefined;
  const index = isSpoken(line) ? turnOf(line.group) : line.turn;
  return index === undefined ? undefined : index + 1;
}

/** Gives each line the number of its request, and the lines that must be shown if it is. */
export function withContext(candidates: Candidate[], turns: Turn[], gone: Gone): Candidate[] {
  const lines = withoutOrphans(candidates);
  const messages = Map.groupBy(lines.filter(isSpoken), ({ group }) => group);
  const openings = Map.groupBy(
    [...messages.values()].flatMap((message) => message.slice(0, 1)),
    ({ group }) => turnOf(group),
  );
  const requestOf = (index: number) => openings.get(index)?.find(({ byUser }) => byUser);
  const answerOf = (index: number) => openings.get(index)?.findLast(({ byUser }) => !byUser);

  const valued = lines
    .filter((line) => line.byUser && isSpoken(line) && VALUE.test(line.text))
    .map((line) => ({ line, subject: topicOf(line.text.replace(new RegExp(VALUE, "g"), "")) }));

  /** Where the user gave a value for something, the last time that they gave one for the same thing. */
  function laterValue(line: Candidate): Candidate | undefined {
    const at = valued.findIndex((other) => other.line === line);
    const subject = valued[at]?.subject;
    return valued
      .slice(at + 1)
      .findLast(
        (later) =>
          subject &&
          later.subject.intersection(subject).size >=
            Math.max(2, Math.min(subject.size, later.subject.size) * SAME_SUBJECT_SHARE),
      )?.line;
  }

  /** "That's it" and "no, undo this" mean something only beside the turn before. */
  const pointsBack = ({ byUser, section, text }: Spoken, { request }: Turn): boolean =>
    Boolean(byUser && section === "earlier" && says("pointing", text) && !request?.inReplyTo && !request?.gist);

  function needsOf(line: Spoken, turn: Turn): string[] | undefined {
    const index = turnOf(line.group);
    const { request, closing, sequel, didWork } = turn;
    const [opening] = messages.get(line.group) ?? [];
    const isHistory = line.section === "earlier";
    const before = answerOf(index - 1) ?? requestOf(index - 1);
    const points = pointsBack(line, turn);
    if (points && !before && topicOf(line.text).size < 2 * TELLING_TERMS_MIN) return undefined;
    const others = [
      isHistory && opening !== line && opening,
      isHistory && line.byUser && request && isAsking(request) && closing && !didWork && answerOf(index),
      isHistory && !line.byUser && !didWork && requestOf(index),
      isHistory && !line.byUser && sequel === "rework" && (requestOf(index + 1) ?? answerOf(index + 1)),
      (points || (line.byUser && isHistory && says("objection", line.text))) && before,
      line.byUser && laterValue(line),
      !line.byUser && isHistory && endsInQuestion(line.text) && requestOf(index + 1),
      line.section !== "decided" && sequel === "correction" && requestOf(index + 1),
    ];
    return [
      ...(line.leans ? [keyOf(line, -1)] : []),
      ...(line.depth ? [keyOf(line, -line.depth)] : []),
      ...(line.isQualified ? [keyOf(line, 1)] : []),
      ...others.flatMap((other) => (other ? keyOf(other) : [])),
    ];
  }

  const present = changedFiles(turns.flatMap(({ events }) => events)).filter((path) => !gone.has(path));
  const removals = [...gone]
    .map(([path, event]) => ({ name: basename(path), turn: turns.findIndex(({ events }) => events.includes(event)) }))
    .filter(({ name }) => !present.some((path) => path.endsWith(name)));

  /** The turn that removed a file speaks of that itself. */
  function withRemoval(line: Spoken): Spoken {
    const removed = removals.filter(({ turn }) => turn > turnOf(line.group));
    const named = removed.find(({ name }) => line.text.includes(name));
    if (named) return { ...line, text: `${line.text} (${named.name} has since been moved or removed.)` };
    const edited = removed.find(({ name }) => line.outcome?.includes(name));
    return edited ? { ...line, outcome: line.outcome?.replace(edited.name, "$& (since moved or removed)") } : line;
  }

  return lines.flatMap((line) => {
    const turn = isSpoken(line) && turns[turnOf(line.group)];
    const request = numberOf(line, turns);
    if (!isSpoken(line) || !turn || line.weight === ESSENTIAL) return { ...line, request };
    const needs = needsOf(line, turn);
    return needs ? { ...withRemoval(line), request, needs: needs.length > 0 ? needs : undefined } : [];
  });
}
