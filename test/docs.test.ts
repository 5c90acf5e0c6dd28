import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cliReference, REFERENCE_PATH } from "../scripts/cli-reference.ts";

const ROOT = join(import.meta.dir, "..");
const read = (path: string) => readFileSync(join(ROOT, path), "utf8");
const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\d -]/gu, "")
    .trim()
    .replaceAll(" ", "-");

test("docs/cli.md is what `npm run format` writes", () => {
  expect(readFileSync(REFERENCE_PATH, "utf8")).toBe(cliReference());
});

test("every link between the docs leads somewhere", () => {
  const pages = ["*.md", "docs/*.md"].flatMap((pattern) => [...new Bun.Glob(pattern).scanSync(ROOT)]);
  const broken = pages.flatMap((page) =>
    [
      ...read(page)
        .replace(/`[^`\n]*`/g, "code")
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
    ].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      const isThere =
        existsSync(join(ROOT, target)) &&
        (!anchor ||
          read(target)
            .match(/^#+ .*/gm)
            ?.map(anchorOf)
            .includes(anchor));
      return isThere ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("every test that docs/pitfalls.md names exists", () => {
  const named = [...read("docs/pitfalls.md").matchAll(/`([\w/.-]+\.ts)` "([^"]+?)…?"/g)];
  expect(named.length).toBeGreaterThanOrEqual(34);
  expect(named.filter(([, file, name]) => !read(`test/${file}`).includes(name)).map(([row]) => row)).toEqual([]);
});
