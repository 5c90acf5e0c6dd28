import { BANNER, FENCE_END, FENCE_START, FOOTER, NOTICE } from "../../events/fence.ts";
import { langOf } from "./text.tsx";

function roleOf(line: string): string {
  if (line.startsWith(BANNER)) return "banner";
  if (line.startsWith(FOOTER) || [NOTICE, FENCE_START, FENCE_END].includes(line)) return "frame";
  return line.startsWith("## ") ? "section" : "item";
}

/** Sets the text for reading, and changes not one character of it. */
export const Brief = ({ text }: { text: string }) => (
  <div class="brief">
    {text.split(/(?<=\n)/).map((line) => (
      <div class={roleOf(line.trimEnd())} lang={langOf(line)}>
        {line.split(/(^## |^- |`[^`]+`)/).map((part, index) => {
          if (index % 2 === 0) return part;
          return part.startsWith("`") ? <code>{part}</code> : <span class="marker">{part}</span>;
        })}
      </div>
    ))}
  </div>
);
