// What a row needs to have in the store before it can be timed. None of this is in its time.
import { fill, say } from "./data/prose.ts";
import { makeSession } from "./data/session.ts";
import { perStage } from "./measure.ts";
import type { Stage } from "./stage.ts";
import { makeRepository } from "./stores.ts";

const USUAL_CALLS = 150;

export const PROJECT = "project-0";

export const pageBody = ({ dice }: Stage): string => say(dice, "en", "answer", 12);

export function newPage(stage: Stage): string {
  const path = `notes/${stage.dice.hex(8)}.md`;
  stage.run(["write-page", "--path", path, "--body", pageBody(stage)]);
  return path;
}

/** A page that has been deleted, and the version to restore it from. */
export function deletedPage(stage: Stage): { path: string; from: string } {
  const path = newPage(stage);
  const [version] = stage.json<{ checkpoints: { id: string }[] }>(["checkpoints", path]).checkpoints;
  stage.run(["delete-page", "--path", path]);
  return { path, from: version?.id ?? "" };
}

export const noteText = ({ dice }: Stage): string => fill(dice, "Release {hash} must {deed} every {thing} first.");

export const newNote = (stage: Stage): string =>
  stage.json<{ note: { id: string } }>(["remember", noteText(stage)]).note.id;

export const newTranscript = (stage: Stage, cwd = stage.project()): string =>
  stage.writeTranscript(makeSession(stage.dice, cwd, { calls: USUAL_CALLS }));

/** The id of a session that is now the project's latest, and so of its pending handoff too. */
export function newSession(stage: Stage, cwd = stage.project()): string {
  stage.run(["import", newTranscript(stage, cwd)]);
  return stage.json<{ sessions: { id: string }[] }>(["sessions"], { cwd }).sessions[0]?.id ?? "";
}

/** For the rows that only read one. */
export const aSession = perStage((stage) => newSession(stage));

/** The folder of a project with one session. */
export function newProject(stage: Stage): string {
  const cwd = stage.fresh();
  makeRepository(stage, cwd);
  newSession(stage, cwd);
  return cwd;
}

export function newProposal(stage: Stage): string {
  const session = makeSession(stage.dice, stage.project(), { calls: USUAL_CALLS });
  session.steps.push({ prompt: fill(stage.dice, "No, don't use {function} here. Use {function} instead.") });
  stage.run(["import", stage.writeTranscript(session)]);
  const { proposals } = stage.json<{ proposals: { id: string }[] }>(["auto-improve", "--session-id", session.id]);
  if (!proposals[0]) throw new Error("auto-improve proposed nothing.");
  return proposals[0].id;
}

export function newUser(stage: Stage): string {
  const name = `user-${stage.dice.hex(8)}`;
  stage.run(["user", "add", name]);
  return name;
}
