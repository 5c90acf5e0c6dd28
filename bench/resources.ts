// Memory, disk and the rate of import.
import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { quantileOf } from "./measure.ts";
import { newTranscript } from "./props.ts";
import { figure } from "./report.ts";
import { shellCall } from "./rows/hooks.ts";
import { connect } from "./rows/tools.ts";
import { type Stage, timed } from "./stage.ts";

const MB = 1e6;
const SAMPLES = 5;
const TRANSCRIPTS_IMPORTED = 60;

const bytesUnder = (folder: string): number =>
  [...new Bun.Glob("**").scanSync(folder)].reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);

/** By GNU time: a child of this process would be charged with its parent's peak. */
function peakBytes(stage: Stage, args: string[], input = ""): number {
  const report = stage.fresh();
  const command = ["time", "-f", "%M", "-o", report, stage.executable, ...args];
  const peak = (): number => {
    timed(command, { cwd: stage.project(), input }, stage.env);
    return Number(readFileSync(report, "utf8")) * 1024;
  };
  return quantileOf(Array.from({ length: SAMPLES }, peak));
}

async function idleServerBytes(stage: Stage): Promise<number> {
  await using client = await connect(stage);
  await client.request("tools/list");
  await Bun.sleep(2000);
  return Number(timed(["ps", "-o", "rss=", "-p", String(client.pid)]).stdout) * 1024;
}

function importedBytesPerSecond(stage: Stage): number {
  const files = Array.from({ length: TRANSCRIPTS_IMPORTED }, () => newTranscript(stage));
  const bytes = bytesUnder(stage.transcripts);
  const { ms } = stage.run(["import", ...files]);
  rmSync(stage.transcripts, { recursive: true });
  return bytes / (ms / 1000);
}

const eventsIn = (stage: Stage): number =>
  stage.json<{ counts: { observations: number } }>(["status"]).counts.observations;

const RESOURCES: [name: string, target: string, of: (stage: Stage) => number | Promise<number>][] = [
  ["Events", "", eventsIn],
  ["Disk, MB", "0.5 when new", (stage) => bytesUnder(stage.dataDir) / MB],
  ["Disk for each event, KB", "1", (stage) => bytesUnder(stage.dataDir) / eventsIn(stage) / 1000],
  [
    "Peak memory of a tool hook, MB",
    "30",
    (stage) => peakBytes(stage, ["hook", "--event", "post-tool-use"], JSON.stringify(shellCall(stage, 34))) / MB,
  ],
  ["Memory of an idle MCP server, MB", "70", async (stage) => (await idleServerBytes(stage)) / MB],
  ["`import`, MB of transcript a second", "50", (stage) => importedBytesPerSecond(stage) / MB],
];

export async function resourceRows(stages: Stage[]): Promise<string[][]> {
  const rows: string[][] = [];
  for (const [name, target, of] of RESOURCES) {
    const figures: number[] = [];
    for (const stage of stages) figures.push(await of(stage));
    rows.push([name, ...figures.map(figure), target]);
  }
  return rows;
}
