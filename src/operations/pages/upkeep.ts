import { z } from "zod";
import { oneLine } from "../../events/clip.ts";
import { randomId } from "../../events/ids.ts";
import { redact } from "../../events/redact.ts";
import { DAY_MS, isoDay } from "../../events/wording.ts";
import { SIGNALS } from "../../store/page-tables.ts";
import { pageAt, pageKey, pagesOf, sourcesOf } from "../../store/pages.ts";
import { type Store, write } from "../../store/store.ts";
import { salienceAfter } from "../../wiki/ageing.ts";
import { mirrorOf } from "../../wiki/folders.ts";
import { linkTo } from "../../wiki/links.ts";
import { type Finding, lintFiles, lintPages } from "../../wiki/lint.ts";
import { mirrorPages } from "../../wiki/mirror.ts";
import { savePage } from "../../wiki/record.ts";
import { sweep } from "../../wiki/sweep.ts";
import { withModel } from "../models/optional.ts";
import { flag, operation } from "../operation.ts";
import { openPages, pageScope, pathInput, requirePage } from "./target.ts";

const REASON_MAX_CHARS = 500;
const REPORT_MAX_FINDINGS = 500;
const REPORT_KEPT_MS = 30 * DAY_MS;

const dryRun = flag("Change nothing");

export const giveFeedback = operation({
  name: "feedback",
  description: "Say whether a page helped, or is stale or wrong",
  input: z.object({
    path: pathInput,
    signal: z.enum(SIGNALS).describe("helpful, not_helpful, stale or wrong"),
    reason: z.string().max(REASON_MAX_CHARS).optional().describe("Up to 500 characters"),
    ...pageScope,
  }),
  async run(context, { path, signal, reason = "", ...target }) {
    const found = await requirePage(context, target, path);
    return write(context.store, async (locked) => {
      const { db, origin, author } = locked;
      const page = (await pageAt(locked, found)) ?? found;
      const { project_id, key, version_id } = page;
      const salience = salienceAfter(page.salience, signal);
      await db
        .insertInto("page_feedback")
        .values({
          id: randomId(),
          project_id,
          key,
          version_id,
          signal,
          reason: oneLine(redact(reason)),
          at: Date.now(),
          origin,
          author,
        })
        .execute();
      await db.updateTable("pages").set({ salience }).where("seq", "=", page.seq).execute();
      const routed_to_lint = signal === "stale" || signal === "wrong";
      return { recorded: true, path: page.path, page_id: version_id, signal, salience, routed_to_lint };
    });
  },
});

/** The report names pages, and a generated page's name quotes its source, so the report shares their sources. */
async function saveReport(store: Store, projectId: string, all: Finding[]): Promise<void> {
  const findings = all.slice(0, REPORT_MAX_FINDINGS);
  const sources: string[] = [];
  for (const path of findings.flatMap(({ pages }) => pages)) {
    const page = await pageAt(store, pageKey(projectId, path));
    if (page) sources.push(...sourcesOf(page));
  }
  const lines = findings.map(({ pages, message, detail = "" }) =>
    `- ${pages.map((path) => linkTo(path, path)).join(", ")}: ${message} ${detail}`.trimEnd(),
  );
  const today = isoDay(Date.now());
  const frontmatter = { title: `Lint, ${today}`, tier: "working", expires_at: isoDay(Date.now() + REPORT_KEPT_MS) };
  const content = lines.length > 0 ? { frontmatter, body: lines.join("\n") } : null;
  await savePage(store, { projectId, path: `_lint/${today}.md`, content, writer: "extraction", sources });
}

export const lint = operation({
  name: "lint",
  description: "Find conflicts, broken links, duplicates, and pages reported as stale or wrong",
  input: z.object({ dry_run: dryRun, no_llm: flag("Ask no model"), ...pageScope }),
  async run(context, { dry_run, no_llm, ...target }): Promise<{ findings: Finding[]; warnings?: string[] }> {
    const { host, store } = context;
    const projectId = await openPages(context, target);
    if (!projectId) return { findings: [] };
    const mirror = await mirrorOf(host, store, projectId);
    const ofFiles = mirror ? await lintFiles(mirror) : [];
    const report = async (within: Store, more: Finding[] = []): Promise<Finding[]> => {
      const all = [...ofFiles, ...(await lintPages(within, projectId)), ...more];
      if (!dry_run) await saveReport(within, projectId, all);
      return all;
    };
    const asked = no_llm
      ? undefined
      : await withModel(context, async (model, guard) => {
          const contradictions = await model.contradictions(context, await pagesOf(store, projectId));
          return guard((locked) => report(locked, contradictions));
        });
    const findings = asked?.result ?? (await report(store));
    await mirrorPages(context);
    return { findings, ...(asked?.warnings[0] && { warnings: asked.warnings }) };
  },
});

export const forgetSweep = operation({
  name: "forget-sweep",
  description: "Remove expired pages, and episodic pages that have gone cold",
  input: z.object({ dry_run: dryRun, ...pageScope }),
  async run(context, { dry_run, ...target }) {
    const swept = await sweep(context.store, (await openPages(context, target)) ?? "", dry_run);
    await mirrorPages(context);
    return { dry_run, ...swept };
  },
});
