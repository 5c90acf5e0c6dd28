// A page as a file. Three `memory_` fields tell a file that we wrote from one that was edited, and from which version.

import { idOf, shortId } from "../events/ids.ts";
import { isFields } from "../host/fields.ts";
import { WRITERS, type Writer } from "../store/page-tables.ts";
import { frontmatterOf, keyOf, type Page, sourcesOf } from "../store/pages.ts";
import { type Content, fieldOf } from "./content.ts";

const FRONTMATTER = /^\n*---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const VERSION_LINE = /^memory_version: *["']?([0-9a-f]+)-([0-9a-f]+).*\n/m;
const OWN_FIELD = /^memory_(?:version|writer|sources)$/;

export interface Parsed {
  content: Content;
  /** The version that the file says it holds. */
  claim?: string;
  sources: string[];
  /** Who wrote it, when it is still exactly as it was written out. */
  untouchedFrom?: Writer;
}

const sealOf = (path: string, text: string): string => shortId(idOf(keyOf(path), text.trimEnd()));

export function renderPage(page: Page): string {
  const sources = sourcesOf(page).join(" ");
  const fields = { ...frontmatterOf(page), memory_writer: page.writer, ...(sources && { memory_sources: sources }) };
  const head = `---\n${Bun.YAML.stringify(fields, null, 2).replace(/: $/gm, ":").trimEnd()}\n`;
  const rest = `---\n\n${page.body}\n`;
  return `${head}memory_version: ${page.version_id}-${sealOf(page.path, head + rest)}\n${rest}`;
}

function mapping(yaml: string): object | undefined {
  try {
    const value: unknown = Bun.YAML.parse(yaml) ?? (yaml.trim() ? undefined : {});
    return isFields(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** One slip, such as `title: Auth: a plan`, makes that field plain text and costs the others nothing. */
function fieldsOf(yaml: string): [string, unknown][] | undefined {
  const whole = mapping(yaml);
  if (whole) return Object.entries(whole);
  const fields: [string, unknown][] = [];
  for (const entry of yaml.trim().split(/\n(?=[^\s#-])/)) {
    const [, name, text] = /^([\p{L}\p{N}_-]+) *[:：](.*)$/su.exec(entry) ?? [];
    if (name === undefined) return undefined;
    fields.push(...Object.entries(mapping(entry) ?? mapping(`${name}: ${text}`) ?? { [name]: text?.trim() }));
  }
  return fields;
}

/** Any text is a page. What cannot be read as frontmatter stays in the body. */
export function parsePage(path: string, raw: string): Parsed {
  const text = raw.replace(/\r\n?/g, "\n");
  const [block = "", yaml] = FRONTMATTER.exec(text) ?? [];
  const fields = yaml === undefined ? undefined : fieldsOf(yaml);
  const own = Object.fromEntries(fields ?? []);
  const [line = "", claim, seal] = VERSION_LINE.exec(block) ?? [];
  const isUntouched = seal !== undefined && seal === sealOf(path, text.replace(line, ""));
  return {
    content: {
      frontmatter: Object.fromEntries(fields?.filter(([name]) => !OWN_FIELD.test(name)) ?? []),
      body: fields ? text.slice(block.length) : text,
    },
    claim,
    sources: fieldOf(own, "memory_sources").match(/[0-9a-f]{20}/g) ?? [],
    untouchedFrom: isUntouched ? WRITERS.find((writer) => writer === own.memory_writer) : undefined,
  };
}
