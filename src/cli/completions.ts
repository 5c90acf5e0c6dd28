// Completion scripts, written from the command definitions. Each finds the deepest subcommand typed, then offers its words.
import type { Command } from "commander";

interface Word {
  word: string;
  about: string;
}

/** What may follow one command, such as `ai-memory pending-writes`. */
interface Level {
  path: string;
  subcommands: Word[];
  flags: Word[];
  /** Each flag that takes a value, with the values if they are fixed. */
  values: { flag: string; choices: string[] }[];
}

function levelsOf(command: Command, path = command.name()): Level[] {
  const help = command.createHelp();
  const children = help.visibleCommands(command).filter((child) => command.commands.includes(child));
  const options = [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
  const choices = command.registeredArguments.flatMap(({ argChoices = [] }) => argChoices);
  const level = {
    path,
    subcommands: [
      ...children.map((child) => ({ word: child.name(), about: child.description() })),
      ...choices.map((word) => ({ word, about: "" })),
    ],
    flags: options.flatMap(({ long, description }) => (long ? { word: long, about: description } : [])),
    values: options.flatMap(({ long, required, argChoices = [] }) =>
      long && required ? { flag: long, choices: argChoices } : [],
    ),
  };
  return [level, ...children.flatMap((child) => levelsOf(child, `${path} ${child.name()}`))];
}

const posix = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
const wordsOf = ({ subcommands, flags }: Level): Word[] => [...subcommands, ...flags];

/** bash and zsh share their syntax for this much. They differ in how a word and its description are listed. */
const chooseWords = (levels: Level[], typed: string, previous: string, list: (words: Word[]) => string): string => `
  local at=ai-memory word offered
  for word in ${typed}; do
    case "$at $word" in ${levels.map(({ path }) => posix(path)).join("|")}) at="$at $word" ;; esac
  done
  case "$at ${previous}" in
${levels
  .flatMap(({ path, values }) => values.map(({ flag, choices }) => ({ after: `${path} ${flag}`, choices })))
  .map(({ after, choices }) => `    ${posix(after)}) offered=(${choices.join(" ")}) ;;`)
  .join("\n")}
    *) case "$at" in
${levels.map((level) => `      ${posix(level.path)}) offered=(${list(wordsOf(level))}) ;;`).join("\n")}
    esac ;;
  esac`;

const bash = (levels: Level[]): string => `_ai_memory() {${chooseWords(
  levels,
  `"\${COMP_WORDS[@]:1:COMP_CWORD-1}"`,
  "$3",
  (words) => words.map(({ word }) => word).join(" "),
)}
  COMPREPLY=($(compgen -W "\${offered[*]}" -- "$2"))
}
complete -o default -F _ai_memory ai-memory`;

const zsh = (levels: Level[]): string => `#compdef ai-memory
_ai-memory() {${chooseWords(levels, `"\${(@)words[2,CURRENT-1]}"`, "$words[CURRENT-1]", (words) =>
  words.map(({ word, about }) => posix(about ? `${word}:${about}` : word)).join(" "),
)}
  _describe ai-memory offered || _files
}
if [[ $funcstack[1] == _ai-memory ]]; then _ai-memory; else compdef _ai-memory ai-memory; fi`;

function fish(levels: Level[]): string {
  const quoted = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;
  const lines = levels.flatMap(({ path, subcommands, flags, values }) => {
    const start = `complete -c ai-memory -n "__ai_memory_at '${path}'"`;
    const value = (flag: string): string => {
      const choices = values.find((other) => other.flag === flag)?.choices;
      return choices ? (choices.length > 0 ? ` -x -a '${choices.join(" ")}'` : " -r") : "";
    };
    return [
      ...subcommands.map(({ word, about }) => `${start} -f -a ${word} -d ${quoted(about)}`),
      ...flags.map(({ word, about }) => `${start} -l ${word.slice(2)}${value(word)} -d ${quoted(about)}`),
    ];
  });
  return `function __ai_memory_at
  set -l at ai-memory
  for word in (commandline -opc)[2..-1]
    contains -- "$at $word" ${levels.map(({ path }) => quoted(path)).join(" ")}; and set at "$at $word"
  end
  test "$at" = $argv[1]
end
${lines.join("\n")}`;
}

function powershell(levels: Level[]): string {
  const entry = (key: string, words: string[]): string => `    '${key}' = @(${words.map((word) => `'${word}'`)})`;
  const entries = levels.flatMap((level) => [
    entry(
      level.path,
      wordsOf(level).map(({ word }) => word),
    ),
    ...level.values.map(({ flag, choices }) => entry(`${level.path} ${flag}`, choices)),
  ]);
  return `Register-ArgumentCompleter -Native -CommandName ai-memory -ScriptBlock {
  param($partial, $command, $cursor)
  $after = @{
${entries.join("\n")}
  }
  $at = 'ai-memory'
  $word = ''
  foreach ($word in @($command.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })) {
    if ($word -notlike '-*' -and $after.ContainsKey("$at $word")) { $at = "$at $word" }
  }
  if ($word -like '-*' -and $after.ContainsKey("$at $word")) { $at = "$at $word" }
  $after[$at] | Where-Object { $_.StartsWith($partial) }
}`;
}

const WRITERS = { bash, zsh, fish, powershell };

export type Shell = keyof typeof WRITERS;
export const SHELLS = Object.keys(WRITERS);

export const completionScript = (program: Command, shell: Shell): string => WRITERS[shell](levelsOf(program));
