import { statSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { gateAt } from "../../gate/gate.ts";
import { Failure } from "../../host/failure.ts";
import type { Account } from "../../models/wiki.ts";
import { pageAt, pageKey } from "../../store/pages.ts";
import type { Store } from "../../store/store.ts";
import { describeSurvey, survey } from "../../wiki/bootstrap.ts";
import { mirrorPages, syncWiki } from "../../wiki/mirror.ts";
import { savePage } from "../../wiki/record.ts";
import { ensureProject } from "../context.ts";
import { withModel } from "../models/optional.ts";
import { flag, operation, scope } from "../operation.ts";

const PATH = "bootstrap.md";

const tokens = (description: string) => z.number().int().min(1000).max(1_000_000).optional().describe(description);

/** Git takes what it cannot read for the present moment, and so finds no commits. */
const isDate = (text: string): boolean =>
  /^yesterday$|^(?:\d+|last)[ .]?(?:hour|day|week|month|year)s?(?:[ .]ago)?$/i.test(text.trim()) ||
  (/\d{4}/.test(text) && !Number.isNaN(Date.parse(text)));

export const bootstrap = operation({
  name: "bootstrap",
  description: "Start a project's wiki from its README, documents and git log",
  input: z.object({
    repo_path: z.string().default(".").describe("The repository to read"),
    since: z
      .string()
      .refine(isDate, 'must be a date, such as 2026-01-31 or "2 weeks ago"')
      .optional()
      .describe("Read only the commits after this date"),
    exclude_git: flag("Leave out the commits"),
    exclude_readme: flag("Leave out the README"),
    exclude_docs: flag("Leave out the documents"),
    exclude_code: flag("Leave out the list of folders"),
    max_input_tokens: tokens("How much a model is shown in all; default: one call's worth"),
    chunk_input_tokens: tokens("How much a model is shown in one call"),
    dry_run: flag("Print what can be extracted; ask no model and write nothing"),
    force: flag("Write the page again"),
    ...scope,
  }),
  async run(given, input) {
    const cwd = resolve(given.host.cwd, input.repo_path);
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
      throw new Failure("not_found", `${cwd} is not a directory.`);
    }
    const context = { ...given, host: { ...given.host, cwd } };
    const { host, store } = context;
    const gate = await gateAt(host, cwd);
    if (!gate.isOpen) throw new Failure("forbidden", "Capture is turned off here by .ai-memory.toml.");
    const found = await survey(host, gate, input);
    const extracted = describeSurvey(found);
    if (!extracted) throw new Failure("not_found", `${gate.place.root} has no README, documents or commits to read.`);
    if (input.dry_run) return { path: PATH, dry_run: true, body: extracted, written_by: "extraction", warnings: [] };

    const { id: projectId, name } = await ensureProject(context, input.project);
    await syncWiki(context, [projectId]);
    const existing = await pageAt(store, pageKey(projectId, PATH));
    if (existing && !input.force) throw new Failure("conflict", `${PATH} exists already. --force writes it again.`);

    async function save(locked: Store, account?: Account) {
      const writer = account ? "model" : "extraction";
      const body = [account?.text ?? [], extracted].flat().join("\n\n");
      const content = { frontmatter: { title: `About ${name}`, kind: "concept", model: account?.model }, body };
      const { id } = await savePage(locked, { projectId, path: PATH, content, writer });
      return id ? { path: PATH, dry_run: false, body, written_by: writer } : undefined;
    }

    const asked = await withModel(context, async (model, guard) => {
      const account = await model.introduction(context, found, input);
      return account && guard((locked) => save(locked, account));
    });
    const page = asked.result ?? (await save(store));
    if (!page)
      throw new Failure("conflict", `${PATH} has been edited, deleted or written by a model, and was left so.`);
    await mirrorPages(context);
    return { ...page, warnings: asked.warnings };
  },
});
