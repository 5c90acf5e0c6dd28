// A page's path is a file's name on Linux, macOS and Windows alike, so it has to be safe on all three.
import { byteLength, clip } from "../events/clip.ts";
import { idOf, shortId } from "../events/ids.ts";
import { redact } from "../events/redact.ts";
import { Failure } from "../host/failure.ts";
import { GLOBAL } from "../store/page-tables.ts";
import type { Project } from "../store/tables.ts";

/** File systems allow 255, and a conflict copy's name is longer than its page's. */
const NAME_MAX_BYTES = 220;
const PATH_MAX_BYTES = 600;
const SLUG_MAX_BYTES = 60;
const PATH_MAX_DEPTH = 12;

const FORBIDDEN = /[<>:"/\\|?*\p{Cc}]/gu;
const DEVICE = /^(?:con|prn|aux|nul|conin\$|conout\$|com[\d¹²³]|lpt[\d¹²³]) *(?:\.|$)/i;
const CONFLICT_MARK = /\.conflict-[0-9a-f]{8}(?=\.md$)/i;

export const isMarkdown = (name: string): boolean => /\.md$/i.test(name);

function faultOfName(name: string): string | undefined {
  if (name === "") return "it must be relative, with no empty part";
  if (name.startsWith(".")) return "no part may start with a dot";
  if (/[. ]$/.test(name)) return "no part may end with a dot or a space";
  if (name.search(FORBIDDEN) >= 0) return 'it may not hold < > : " \\ | ? * or a control character';
  if (DEVICE.test(name)) return `Windows reserves the name "${name}"`;
  const isLong = byteLength(name.replace(CONFLICT_MARK, "")) > NAME_MAX_BYTES;
  return isLong ? `no part may be longer than ${NAME_MAX_BYTES} bytes` : undefined;
}

/** Why this cannot be a page's path, if it cannot. */
export function faultOfPath(path: string): string | undefined {
  const parts = path.split("/");
  if (byteLength(path.replace(CONFLICT_MARK, "")) > PATH_MAX_BYTES) return `it is over ${PATH_MAX_BYTES} bytes long`;
  if (parts.length > PATH_MAX_DEPTH) return `it is over ${PATH_MAX_DEPTH} levels deep`;
  if (!isMarkdown(path) || parts.slice(0, -1).some(isMarkdown)) return "its last part, and no other, must end in .md";
  return (
    parts.map(faultOfName).find(Boolean) ?? (redact(path) === path ? undefined : "it holds a secret or hidden text")
  );
}

/** A path as people and agents type it, in the form in which it is stored. */
export function pagePath(typed: string): string {
  const plain = typed.trim().normalize("NFC").replaceAll("\\", "/").replace(/^\.\//, "");
  const path = isMarkdown(plain) ? plain : `${plain}.md`;
  const fault = /(?:^|[/.])$/.test(plain) ? "it must end in a page's name" : faultOfPath(path);
  if (!fault) return path;
  throw new Failure(
    "invalid",
    `"${clip(redact(typed), 100)}" cannot be a page's path: ${fault}. Use one like notes/auth.md.`,
  );
}

/** For a file that cannot be renamed where it is. The mark keeps it apart from any file with a similar name. */
export function safePathFor(name: string): string {
  if (!faultOfPath(name)) return pagePath(name);
  const parts = withoutExtension(redact(name)).split("/");
  const safe = parts.map((part) => (faultOfName(part) ? `${slugOf(part)}_` : part));
  return pagePath(`${safe.join("/")}${shortId(idOf(name))}`);
}

export const withoutExtension = (path: string): string => path.replace(/\.md$/i, "");

export const stemOf = (path: string): string => withoutExtension(path.slice(path.lastIndexOf("/") + 1));

export const conflictPath = (path: string, versionId: string): string =>
  `${withoutExtension(path.replace(CONFLICT_MARK, ""))}.conflict-${shortId(versionId)}.md`;

/** The first words of a text as part of a file's name, in their own script. */
export const slugOf = (text: string): string =>
  clip(
    text
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")
      .trim(),
    SLUG_MAX_BYTES,
  )
    .replace("…", "")
    .trim()
    .replaceAll(" ", "-");

/** A project's name where that is safe as a folder's, and else something close to it that no other project has. */
export function folderOf({ id, name }: Pick<Project, "id" | "name">): string {
  if (id === GLOBAL) return GLOBAL;
  return faultOfName(name) || name.toLowerCase() === GLOBAL ? `${slugOf(name) || "project"}-${shortId(id)}` : name;
}
