// The wiki of a world's project, as a person with an editor and a terminal meets it.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { World } from "./world.ts";

export class WikiWorld extends World {
  readonly wiki = join(this.dataDir, "wiki", "project");

  file(path: string) {
    return join(this.wiki, path);
  }

  text(path: string) {
    return readFileSync(this.file(path), "utf8");
  }

  /** Writes a file of the wiki in place. */
  save(path: string, contents: string | Uint8Array) {
    this.write(this.file(path), contents);
  }

  files(folder = "") {
    const names = existsSync(this.file(folder)) ? readdirSync(this.file(folder), { recursive: true }) : [];
    return names
      .map((name) => String(name).replaceAll("\\", "/"))
      .filter((name) => name.endsWith(".md"))
      .sort();
  }

  writePage(path: string, body: string, ...flags: string[]) {
    return this.json(["write-page", "--path", path, ...flags], { input: body });
  }

  page(path: string) {
    return this.json(["read-page", "--path", path]);
  }

  paths() {
    return this.json(["pages", "-n", "100"])
      .hits.map(({ path }) => path)
      .sort();
  }

  findings() {
    return this.json(["lint", "--dry-run"])
      .findings.map(({ kind, pages }) => `${kind} ${pages.join(" ")}`)
      .sort();
  }

  /** Moves everything that has happened to the pages into the past. */
  age(days: number) {
    this.sql("update pages set updated_at = updated_at - ?1, read_at = read_at - ?1", days * 86_400_000);
    this.sql("update page_versions set at = at - ?", days * 86_400_000);
  }
}
