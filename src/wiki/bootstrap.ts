// What a repository says of itself: its README, its documents, its layout and its commits.
import { lstatSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { clip, oneLine } from "../events/clip.ts";
import { redact } from "../events/redact.ts";
import { plural } from "../events/wording.ts";
import type { Gate } from "../gate/gate.ts";
import { git } from "../host/git.ts";
import type { Host } from "../host/host.ts";
import { withoutCode } from "./content.ts";
import { inert } from "./drafts.ts";

const DOCUMENT_MAX_BYTES = 256 * 1024;
const DOCUMENTS_MAX = 100;
const COMMITS_READ = 200;
const LISTED_MAX = 25;
const INTRODUCTION_MAX_BYTES = 1200;
const GIST_MAX_BYTES = 240;

const README = /^readme(?:\.(?:md|markdown|rst|txt|adoc))?$/i;
const DOCUMENT = /^(?:(?:docs?|adrs?)\/.+|architecture|contributing|design|development)\.(?:mdx?|markdown|rst|adoc)$/i;
const SHELL_BLOCK = /^ {0,3}```(?:sh|bash|zsh|shell|console|powershell)\n([\s\S]*?)^ {0,3}```/gim;

interface Document {
  path: string;
  text: string;
}

export interface Survey {
  readme?: Document;
  documents: Document[];
  /** The top folders, each with how many files it has. */
  layout: string[];
  /** Newest first. */
  commits: string[];
}

export type Exclusions = Record<`exclude_${"git" | "readme" | "docs" | "code"}`, boolean> & { since?: string };

/** A link in a cloned repository can lead to any file of the user's. */
async function documentAt(root: string, path: string): Promise<Document[]> {
  const file = join(realpathSync(root), path);
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > DOCUMENT_MAX_BYTES || realpathSync(file) !== file) return [];
  return [{ path: redact(path), text: redact((await Bun.file(file).text()).replaceAll("\r\n", "\n")) }];
}

/** It reads nothing that git ignores or that `.ai-memory.toml` keeps out. */
export async function survey(host: Host, gate: Gate, without: Exclusions): Promise<Survey> {
  const { root } = gate.place;
  const listed = await git(host, root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const isRepository = listed !== undefined || lstatSync(join(root, ".git"), { throwIfNoEntry: false });
  const loose = (isRepository ? ["*"] : ["*", "docs/**"]).flatMap((glob) => [...new Bun.Glob(glob).scanSync(root)]);
  const files = (listed?.split("\0") ?? loose.map((path) => path.replaceAll("\\", "/"))).filter(Boolean).sort();
  const isAllowed = (path: string) => gate.admit({ kind: "tool", name: "read", target: join(root, path) });
  const read = async (pattern: RegExp) => {
    const paths = files.filter((path) => pattern.test(path) && isAllowed(path)).slice(0, DOCUMENTS_MAX);
    return (await Promise.all(paths.map((path) => documentAt(root, path)))).flat();
  };
  const folders = Map.groupBy(files, (path) => path.slice(0, path.indexOf("/") + 1));
  const since = without.since ? [`--since=${without.since}`] : [];
  const log = ["log", `-${COMMITS_READ}`, "--no-merges", "-z", "--format=%h %as %s%n%b", ...since];
  const commits = without.exclude_git ? "" : ((await git(host, root, log)) ?? "");
  return {
    readme: without.exclude_readme ? undefined : (await read(README))[0],
    documents: without.exclude_docs ? [] : await read(DOCUMENT),
    layout: [...(without.exclude_code ? [] : folders)]
      .filter(([folder]) => folder !== "" && isAllowed(folder))
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([folder, { length }]) => redact(`\`${folder}\` (${plural(length, "file")})`)),
    commits: commits.split("\0").filter(Boolean).map(redact),
  };
}

/** Its paragraphs of prose: no frontmatter, headings, badges, tables or code. */
const proseOf = (text: string): string[] =>
  withoutCode(text.replace(/^---\n[\s\S]*?\n---\n/, ""))
    .replace(/^#{1,6} .*|^.+\n[=~-]{3,}$/gm, "")
    .split(/\n\s*\n/)
    .map((paragraph) =>
      oneLine(paragraph).replace(/!?\[([^[\]]*)\]\([^()]*\)/g, (all, label) => (all[0] === "!" ? "" : label)),
    )
    .filter((paragraph) => /^[*_`>\s]*[\p{L}\p{N}]/u.test(paragraph));

const commandsIn = ({ text }: Document): string[] =>
  [...text.matchAll(SHELL_BLOCK)]
    .map(([, block = ""]) => block.replace(/\\\n/g, " "))
    // Where a block shows prompts, its other lines are output.
    .flatMap((block) => block.match(/(?<=^\$ ).*/gm) ?? block.split("\n"))
    .map(oneLine)
    .filter((line) => /^[^#`][^`]*$/.test(line));

/** A page of the repository's own words. Empty when it has none. */
export function describeSurvey({ readme, documents, layout, commits }: Survey): string {
  const list = (items: string[]): string =>
    [...new Set(items)]
      .slice(0, LISTED_MAX)
      .map((item) => `- ${clip(item, GIST_MAX_BYTES)}`)
      .join("\n");
  const guides = [readme ?? [], documents.filter(({ path }) => /^(?:contributing|development)\./i.test(path))].flat();
  const sections = {
    "What it is": clip(
      proseOf(readme?.text ?? "")
        .slice(0, 2)
        .join("\n\n"),
      INTRODUCTION_MAX_BYTES,
    ),
    Commands: list(guides.flatMap(commandsIn).map((command) => `\`${command}\``)),
    Layout: list(layout),
    Documents: list(documents.map(({ path, text }) => [`\`${path}\``, ...proseOf(text).slice(0, 1)].join(": "))),
    "Latest commits": list(commits.map((commit) => commit.split("\n")[0] ?? "")),
  };
  return Object.entries(sections)
    .flatMap(([heading, text]) => (text ? `## ${heading}\n${inert(text)}` : []))
    .join("\n\n");
}
