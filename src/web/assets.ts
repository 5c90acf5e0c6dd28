// Files that are compiled into the executable. Each address holds a hash of the contents, so it can be kept for good.
import icon from "./icon.svg" with { type: "text" };
import base from "./styles/base.css" with { type: "text" };
import content from "./styles/content.css" with { type: "text" };
import frame from "./styles/frame.css" with { type: "text" };
import { HOME } from "./urls.ts";

function asset(extension: string, type: string, text: string) {
  const route = `/assets/${Bun.hash(text).toString(36)}.${extension}`;
  return { route, url: HOME + route, type, text };
}

export const STYLESHEET = asset("css", "text/css; charset=utf-8", base + frame + content);
export const ICON = asset("svg", "image/svg+xml", icon);
