/** Elements in which agents wrap text that neither the user nor the model wrote. */
const HARNESS_ELEMENTS =
  "system[-_]reminder|task-notification|local-command-\\w+|command-(?:name|message|args)|bash-std(?:out|err)|" +
  "ide_\\w+|environment_context|user_instructions|oai-mem-citation|subagent_notification|turn_aborted|" +
  "hook_context|session_context|user-prompt-submit-hook|teammate-message";

function withoutElements(text: string, names: string, unclosed: "drop the rest" | "drop the tag"): string {
  if (!text.includes("<")) return text;
  const tags = new RegExp(`<(/?)(${names})(?: [^<>\\n]{0,200})?>`, "gi");
  let kept = "";
  let from = 0;
  let open: { name: string; depth: number } | undefined;
  for (const tag of text.matchAll(tags)) {
    const name = (tag[2] ?? "").toLowerCase();
    if (!open) {
      kept += text.slice(from, tag.index);
      if (!tag[1]) open = { name, depth: 1 };
    } else {
      if (name === open.name) open.depth += tag[1] ? -1 : 1;
      if (open.depth > 0) continue;
      open = undefined;
    }
    from = tag.index + tag[0].length;
  }
  return open && unclosed === "drop the rest" ? kept : kept + text.slice(from).replace(tags, "");
}

export const withoutPrivate = (text: string): string => withoutElements(text, "private", "drop the rest");

export const withoutHarness = (text: string): string => withoutElements(text, HARNESS_ELEMENTS, "drop the tag");

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff]/g;

/** Text that is safe to print: well formed, with no terminal escapes, and no controls but tab and newline. */
export const printable = (text: string): string =>
  text.search(CONTROLS) < 0
    ? text.toWellFormed()
    : Bun.stripANSI(text.replace(/\r\n?/g, "\n")).replace(CONTROLS, "").toWellFormed();
