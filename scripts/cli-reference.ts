// Writes docs/cli.md from the command definitions.
import { join } from "node:path";
import type { Command } from "commander";
import { buildProgram } from "../src/cli/program.ts";

export const REFERENCE_PATH = join(import.meta.dir, "../docs/cli.md");

const INTRODUCTION = `# Commands

Every command takes \`--data-dir <dir>\` and \`--help\`. Those marked ᴶ take \`--json\`, and print their result for scripts.
Errors go to stderr with exit status 1. This page is written from the definitions by \`npm run format\`.`;

const cell = (text: string): string => text.replaceAll("|", "\\|");
const subcommands = (parent: Command): Command[] =>
  parent
    .createHelp()
    .visibleCommands(parent)
    .filter((command) => parent.commands.includes(command));

function rowsOf(command: Command, path = command.name()): string[] {
  const help = command.createHelp();
  const usage = command.registeredArguments.map((argument) => {
    const name = argument.name() + (argument.variadic ? "..." : "");
    return argument.required ? `<${name}>` : `[${name}]`;
  });
  const options = help.visibleOptions(command).filter(({ long }) => long !== "--help");
  const flags = options
    .filter(({ long }) => long !== "--json")
    .map((option) => `<br>\`${option.flags}\` ${option.description.replace(/<(\w+)>/g, "&lt;$1>")}`.trimEnd());
  const name = `\`${[path, ...usage].join(" ")}\`${flags.length < options.length ? " ᴶ" : ""}`;
  return [
    `| ${cell(name)} | ${cell(command.description() + flags.join(""))} |`,
    ...subcommands(command).flatMap((child) => rowsOf(child, `${path} ${child.name()}`)),
  ];
}

export function cliReference(): string {
  const groups = Map.groupBy(subcommands(buildProgram()), (command) => command.helpGroup().replace(/:$/, ""));
  const tables = [...groups].map(([heading, commands]) =>
    [`## ${heading}\n`, "| Command | |", "|---|---|", ...commands.flatMap((command) => rowsOf(command))].join("\n"),
  );
  return `${[INTRODUCTION, ...tables].join("\n\n")}\n`;
}

if (import.meta.main) await Bun.write(REFERENCE_PATH, cliReference());
