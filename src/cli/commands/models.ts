import type { Command } from "commander";
import { plural } from "../../events/wording.ts";
import type { providerStatus } from "../../operations/models/optional.ts";
import { embed, llmTest } from "../../operations/models/providers.ts";
import { bootstrap } from "../../operations/pages/bootstrap.ts";
import { getConfig, setConfig, unsetConfig } from "../../operations/setup/config.ts";
import { addCommand, databaseOption } from "../command.ts";
import { columns, when } from "../format.ts";

export function describeProvider(status: Awaited<ReturnType<typeof providerStatus>>): string {
  if (status.state === "disabled") return "disabled";
  const { state, model, problem, last_call_at: at, tokens_today, daily_tokens, calls_today } = status;
  const spent = [tokens_today, daily_tokens].map((count) => count.toLocaleString("en")).join(" of ");
  const lastCall = at ? ` (${when(at)})` : "";
  return `${state}${lastCall}, ${model}, ${spent} tokens today in ${plural(calls_today, "call")}. ${problem ?? ""}`.trim();
}

const showSaved = ({ key, value, overridden_by }: Awaited<ReturnType<typeof setConfig.runOn>>): string =>
  `${key} = ${JSON.stringify(value)}${overridden_by ? `\n${overridden_by} is set in this shell, and wins.` : ""}`;

export function addModelCommands(program: Command): void {
  const config = program.command("config").description("Show or change settings");
  addCommand(config, getConfig, {
    positional: ["key"],
    show: ({ settings, problems }) =>
      [
        settings.length === 1
          ? String(settings[0]?.value)
          : columns(settings.map(({ key, value, source }) => [key, JSON.stringify(value), source])),
        ...problems,
      ].join("\n"),
    failed: ({ problems }) => problems.length > 0,
  });
  addCommand(config, setConfig, { positional: ["key", "value"], show: showSaved });
  addCommand(config, unsetConfig, { positional: ["key"], show: showSaved });

  addCommand(program, llmTest, {
    show: ({ model, answer, ms }) => `${model} answered in ${ms} ms: ${answer}`,
  }).addOption(databaseOption());
  addCommand(program, embed, {
    show: ({ model, dry_run, embedded, remaining }) =>
      dry_run
        ? `${plural(remaining, "page")} to embed with ${model}.`
        : `Embedded ${plural(embedded, "page")} with ${model}.`,
  }).addOption(databaseOption());
  addCommand(program, bootstrap, {
    show: ({ path, dry_run, body, written_by, warnings }) =>
      dry_run
        ? body
        : [`Wrote ${path} by ${written_by}. \`ai-memory read-page ${path}\` shows it.`, ...warnings].join("\n"),
  });
}
