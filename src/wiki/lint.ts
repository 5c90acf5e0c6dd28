// What in a project's wiki needs somebody's attention.
import { idOf } from "../events/ids.ts";
import { redact } from "../events/redact.ts";
import { GLOBAL } from "../store/page-tables.ts";
import { frontmatterOf, isExpired, keyOf, type Page, pagesOf } from "../store/pages.ts";
import type { Store } from "../store/store.ts";
import { fieldOf } from "./content.ts";
import { projectLinked } from "./cross-links.ts";
import { listFiles, obstacleTo } from "./files.ts";
import type { Mirror } from "./folders.ts";
import { linkResolver, linksIn } from "./links.ts";

export interface Finding {
  kind: string;
  severity: "warning" | "info";
  message: string;
  pages: string[];
  detail?: string;
}

const warning = (kind: string, path: string, message: string): Finding => ({
  kind,
  severity: "warning",
  message,
  pages: [path],
});

function* faultsOf(page: Page, leadsSomewhere: (link: string) => boolean): Generator<Finding> {
  const { path, body } = page;
  const [expiry, tier] = ["expires_at", "tier"].map((name) => fieldOf(frontmatterOf(page), name));
  if (page.home !== page.key) {
    yield warning("conflict", path, `It was written at the same time as ${page.home}. Merge it there, then delete it.`);
  }
  if (isExpired(page))
    yield { ...warning("expired", path, "It has expired. `forget-sweep` removes it."), severity: "info" };
  if (expiry && page.expires_at === null) {
    yield warning("frontmatter", path, `expires_at is "${expiry}", so it never expires. Write it like 2030-01-31.`);
  }
  if (tier && tier.toLowerCase() !== page.tier)
    yield warning("frontmatter", path, `"${tier}" is no tier, so it is ${page.tier}.`);
  if (/^---\n[\w-]+:/.test(body))
    yield warning("frontmatter", path, "Its frontmatter is not closed, or not YAML, and counts as text.");
  if (body === "") yield { ...warning("empty", path, "It is empty."), severity: "info" };
  // Brackets in what a session said were not meant as links.
  for (const link of page.writer === "extraction" ? [] : linksIn(body)) {
    if (!leadsSomewhere(link)) yield warning("broken_link", path, `[[${link}]] leads to no page.`);
  }
}

async function doubts({ db }: Store, projectId: string): Promise<Finding[]> {
  const feedback = await db
    .selectFrom("pages")
    .innerJoin("page_feedback", "page_feedback.version_id", "pages.version_id")
    .select(["path", "signal", "reason"])
    .where("pages.project_id", "=", projectId)
    .where("signal", "in", ["stale", "wrong"])
    .orderBy("at")
    .execute();
  return feedback.map(({ path, signal, reason }) => ({
    ...warning(signal, path, `It was reported as ${signal}. Correct it or delete it.`),
    ...(reason && { detail: reason }),
  }));
}

/** The files that are no pages, and the pages that have no file. */
export async function lintFiles({ store, projectId, folder }: Mirror): Promise<Finding[]> {
  const known = await store.db.selectFrom("page_files").selectAll().where("project_id", "=", projectId).execute();
  const byKey = new Map(known.map((file) => [file.key, file]));
  const skipped = listFiles(folder).flatMap((name) => {
    const file = byKey.get(keyOf(name));
    const problem = file && file.name !== name ? `Rename it: only its case tells it from ${file.name}.` : file?.problem;
    return problem ? warning("skipped_file", redact(name), `This file was not taken in. ${problem}`) : [];
  });
  const pages = await store.db
    .selectFrom("pages")
    .select(["key", "path"])
    .where("project_id", "=", projectId)
    .execute();
  const blocked = pages.flatMap(({ key, path }) => {
    const obstacle = byKey.has(key) ? undefined : obstacleTo(folder, path);
    return obstacle
      ? warning(
          "no_file",
          path,
          `It has no file, because ${obstacle} is in the way. Remove that, then run \`reindex\`.`,
        )
      : [];
  });
  return [...skipped, ...blocked];
}

export async function lintPages(store: Store, projectId: string): Promise<Finding[]> {
  const all = await pagesOf(store, projectId);
  const resolve = linkResolver([...all, ...(await pagesOf(store, GLOBAL))]);
  const pages = all.filter(({ kind }) => kind !== "lint");
  const written = pages.filter(({ writer, body }) => writer !== "extraction" && body !== "");
  const duplicates = [...Map.groupBy(written, ({ body }) => idOf(body)).values()].filter((same) => same.length > 1);
  const elsewhere = new Set<string>();
  for (const link of written.flatMap(({ path, body }) => linksIn(body).filter((link) => !resolve(link, path)))) {
    if (await projectLinked(store, link)) elsewhere.add(link);
  }
  return [
    ...(await doubts(store, projectId)),
    ...pages.flatMap((page) => [
      ...faultsOf(page, (link) => elsewhere.has(link) || resolve(link, page.path) !== undefined),
    ]),
    ...duplicates.map(
      (same): Finding => ({
        kind: "duplicate",
        severity: "info",
        message: "These pages have the same text.",
        pages: same.map(({ path }) => path),
      }),
    ),
  ];
}
