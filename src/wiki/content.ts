// What a page says: its frontmatter and body, cleaned for storing, and the facts that follow from them.
import { byteLength, clip, oneLine } from "../events/clip.ts";
import { idOf } from "../events/ids.ts";
import { redact } from "../events/redact.ts";
import { DAY_MS } from "../events/wording.ts";
import { Failure } from "../host/failure.ts";
import { asFlag } from "../host/toml.ts";
import { type PageRow, type PageVersion, TIERS } from "../store/page-tables.ts";
import { frontmatterOf, keyOf } from "../store/pages.ts";
import { stemOf } from "./paths.ts";

export const PAGE_MAX_BYTES = 1024 * 1024;
const FRONTMATTER_MAX_VALUES = 5000;
const FRONTMATTER_MAX_DEPTH = 16;
const TITLE_MAX_BYTES = 300;

export const pageTooLarge = (): Failure => new Failure("invalid", "A page is limited to 1 MiB. Split it up.");

export interface Content {
  frontmatter: Record<string, unknown>;
  body: string;
}

/** YAML's aliases let a few lines stand for millions of values, so they are counted as they are visited. */
function redactedFields(fields: object): unknown {
  let values = 0;
  let bytes = 0;
  const visit = (value: unknown, name: string, depth: number): unknown => {
    bytes += name.length + (typeof value === "string" ? value.length : 0);
    if (++values > FRONTMATTER_MAX_VALUES || depth > FRONTMATTER_MAX_DEPTH || bytes > PAGE_MAX_BYTES) {
      const limits = `${FRONTMATTER_MAX_VALUES} values, ${FRONTMATTER_MAX_DEPTH} levels and 1 MiB`;
      throw new Failure("invalid", `A page's frontmatter is limited to ${limits}.`);
    }
    if (Array.isArray(value)) return value.map((item) => visit(item, name, depth + 1));
    if (typeof value === "object" && value !== null) {
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [redact(key), visit(item, key, depth + 1)]));
    }
    if (typeof value !== "string" && typeof value !== "number") return value;
    // Only its name shows that the value of `password` is a secret.
    const line = `${redact(name)}: ${value}`;
    const safe = redact(line);
    return safe === line ? value : safe.slice(redact(name).length + 2);
  };
  return visit(fields, "", 0);
}

/** Content as a version's row holds it. All text passes through here on its way into the store. */
export function stored({ frontmatter, body }: Content): Pick<PageVersion, "frontmatter" | "body" | "digest"> {
  if (byteLength(body) > PAGE_MAX_BYTES) throw pageTooLarge();
  const row = {
    frontmatter: JSON.stringify(redactedFields(frontmatter)),
    body: redact(body).replace(/^\n+/, "").trimEnd(),
  };
  return { ...row, digest: idOf(row.frontmatter, row.body) };
}

export const contentOf = (version: Pick<PageVersion, "frontmatter" | "body">): Content => ({
  frontmatter: frontmatterOf(version),
  body: version.body,
});

/** A frontmatter field as text, however its name is cased or joined. */
export function fieldOf(frontmatter: Content["frontmatter"], name: string): string {
  const value = Object.entries(frontmatter).find(([key]) => key.toLowerCase().replace(/[- ]/g, "_") === name)?.[1];
  return oneLine(Array.isArray(value) ? value.join(", ") : typeof value === "object" ? "" : String(value ?? ""));
}

/** An RFC 3339 time, or a date, which means the end of that day in UTC. */
export function parseExpiry(text: string): number | undefined {
  const [, year, month = "", day = "", time, zone] =
    /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i.exec(text) ?? [];
  const date = `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  const midnight = new Date(`${date}T00:00Z`);
  if (midnight.getUTCDate() !== Number(day)) return undefined;
  const at = time ? Date.parse(`${date}T${time}${zone?.toUpperCase() ?? "Z"}`) : midnight.getTime() + DAY_MS - 1;
  return Number.isNaN(at) ? undefined : at;
}

export const withoutCode = (body: string): string =>
  body.replace(/^ {0,3}(```|~~~)[\s\S]*?(?:^ {0,3}\1|$(?![\s\S]))/gm, "");

const KIND_BY_FOLDER = new Map([
  ["sessions", "session"],
  ["decisions", "decision"],
  ["gotchas", "gotcha"],
  ["concepts", "concept"],
  ["procedures", "procedure"],
  ["_rules", "rule"],
  ["_slots", "slot"],
  ["_lint", "lint"],
]);

export type Facts = Pick<PageRow, "title" | "kind" | "tier" | "pinned" | "expires_at">;

export function factsOf(path: string, { frontmatter, body }: Content): Facts {
  const field = (name: string): string => fieldOf(frontmatter, name);
  const folderKind = KIND_BY_FOLDER.get(keyOf(path).split("/")[0] ?? "");
  const title = field("title") || /^# +(\S.*)/m.exec(withoutCode(body))?.[1] || stemOf(path);
  return {
    title: clip(oneLine(title), TITLE_MAX_BYTES),
    kind: clip(field("kind").toLowerCase(), TITLE_MAX_BYTES) || folderKind || "note",
    tier: TIERS.find((tier) => tier === field("tier").toLowerCase()) ?? "semantic",
    pinned: asFlag(field("pinned")) || folderKind === "slot" ? 1 : 0,
    expires_at: parseExpiry(field("expires_at")) ?? null,
  };
}
