import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { question } from "../data/prose.ts";
import { perStage, type Row } from "../measure.ts";
import * as props from "../props.ts";
import type { RunOptions, Stage } from "../stage.ts";
import { PAGE } from "../stores.ts";

const { aSession, newPage, newProposal, newSession, newUser, PROJECT } = props;

type Arguments = (stage: Stage) => string[];

/** `line` is the command and its fixed flags. `more` prepares each run, and gives the rest. */
function command(line: string, more: Arguments = () => [], options?: RunOptions & Pick<Row, "target">): Row {
  return {
    name: `\`${line}\``,
    covers: [line],
    target: options?.target,
    on: (stage) => () => {
      const { ms } = stage.run([...line.split(" "), ...more(stage)], options);
      stage.rest();
      return ms;
    },
  };
}

const aProject = perStage(props.newProject);
const aProposal = perStage(newProposal);

function archive(stage: Stage): string {
  const path = join(stage.scratch, "backup.tar.gz");
  mkdirSync(stage.scratch, { recursive: true });
  rmSync(path, { force: true });
  return path;
}

const joinProject: Row = {
  ...command("join-project --confirm"),
  on: (stage) => () => {
    const cwd = stage.fresh();
    mkdirSync(cwd);
    writeFileSync(join(cwd, ".ai-memory.toml"), `project = "${basename(aProject(stage))}"`);
    return stage.run(["join-project", "--confirm"], { cwd }).ms;
  },
};

/** Pausing another project than the first keeps the other rows' sessions out of the pause. */
const pausing = (timed: "pause" | "resume"): Row => ({
  ...command(timed),
  on: (stage) => () => {
    const run = (name: string): number => stage.run([name], { cwd: aProject(stage) }).ms;
    return { pause: run("pause"), resume: run("resume") }[timed];
  },
});

export const COMMAND_ROWS: Row[] = [
  command("search", ({ dice }) => [question(dice)], { target: 2 }),
  command("status", undefined, { target: 2 }),
  command("handoff", undefined, { target: 2 }),
  command("search --global", ({ dice }) => [question(dice)]),
  ...[
    ...["--version", "--help", "completions bash", "init", "config get", "demo", "fold"],
    ...["setup --agent codex", "install-hooks --agent codex", "install-mcp --client codex"],
    ...["install-instructions --agent codex", "uninstall", "run --executable /usr/bin/true codex"],
    ...["handoff list", "notes", "explore", "projects", "sessions", "pages", "checkpoints", "pending-writes list"],
    ...["user list", "lint", "forget-sweep", "bootstrap --force", "audit-contamination"],
  ].map((line) => command(line)),
  command("config set", () => ["handoff.max_bytes", "8000"]),
  command("config unset", () => ["handoff.max_bytes"]),
  command("handoff show", (stage) => [aSession(stage)]),
  command("read-session", (stage) => [aSession(stage)]),
  command("consolidate", (stage) => [aSession(stage)]),
  command("auto-improve --session-id", (stage) => [aSession(stage)]),
  command("pending-writes show", (stage) => [aProposal(stage)]),
  command("pending-writes diff", (stage) => [aProposal(stage)]),
  command("read-page --path", () => [PAGE]),
  command("feedback --signal helpful --path", () => [PAGE]),
  command("write-page --path", (stage) => [PAGE, "--body", props.pageBody(stage)]),
  command("delete-page --path", (stage) => [newPage(stage)]),
  command("restore-page", (stage) =>
    Object.entries(props.deletedPage(stage)).map(([key, value]) => `--${key}=${value}`),
  ),
  command("remember", (stage) => [props.noteText(stage)]),
  command("user add", ({ dice }) => [`user-${dice.hex(8)}`]),
  command("user rotate-token", (stage) => [newUser(stage)]),
  command("user expire", (stage) => [newUser(stage)]),
  pausing("pause"),
  pausing("resume"),
  joinProject,
  command("rename-project", (stage) => {
    stage.run(["rename-project", "--from", PROJECT, "--to", "renamed"]);
    return ["--from", "renamed", "--to", PROJECT];
  }),
];

/** These add sessions or rewrite the store, so they have one to themselves. */
export const UPKEEP_ROWS: Row[] = [
  command("import", (stage) => [props.newTranscript(stage)]),
  command("finalize-session --session-id", (stage) => [newSession(stage)]),
  command("handoff cancel", (stage) => [newSession(stage)]),
  command("pending-writes approve", (stage) => [newProposal(stage)]),
  command("pending-writes reject", (stage) => [newProposal(stage)]),
  command("move-session --confirm", (stage) => [newSession(stage), "--to", basename(aProject(stage))]),
  command("forget", (stage) => [props.newNote(stage)]),
  command("purge-session --confirm", (stage) => [newSession(stage)]),
  command("purge-project --confirm --project", (stage) => [basename(props.newProject(stage))]),
  command("doctor", undefined, { exits: [0, 1] }),
  command("reindex"),
  command("export", (stage) => [stage.fresh()]),
];

/** A restore replaces the store, which no server may have open. */
export const BACKUP_ROWS: Row[] = [
  command("backup --to", (stage) => [archive(stage)]),
  command("restore --force --from", (stage) => {
    const path = archive(stage);
    stage.run(["backup", "--to", path]);
    return [path];
  }),
];
