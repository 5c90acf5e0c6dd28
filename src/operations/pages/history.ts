import { z } from "zod";
import { Failure } from "../../host/failure.ts";
import { historyOf, keyOf, pageAt, pageKey, sourcesOf } from "../../store/pages.ts";
import { contentOf } from "../../wiki/content.ts";
import { mirrorPages } from "../../wiki/mirror.ts";
import { pagePath } from "../../wiki/paths.ts";
import { savePage } from "../../wiki/record.ts";
import { operation } from "../operation.ts";
import { openPages, pageScope, pathInput, writerOf } from "./target.ts";

export const listCheckpoints = operation({
  name: "checkpoints",
  description: "List the versions of a page, or of all pages, newest first",
  input: z.object({
    path: pathInput.optional(),
    limit: z.number().int().min(1).default(20).describe("How many"),
    ...pageScope,
  }),
  onlyReads: true,
  async run(context, { path, limit, ...target }) {
    const versions = await context.store.db
      .selectFrom("page_versions")
      .select(["id", "path", "parent_id", "deleted", "writer", "author", "at"])
      .where("project_id", "=", (await openPages(context, target)) ?? "")
      .$if(path !== undefined, (query) => query.where("key", "=", keyOf(pagePath(path ?? ""))))
      .orderBy("seq", "desc")
      .limit(limit)
      .execute();
    return {
      checkpoints: versions.map(({ deleted, writer, at, ...version }) => ({
        ...version,
        deleted: deleted === 1,
        written_by: writer,
        created_at: new Date(at).toISOString(),
      })),
    };
  },
});

export const restorePage = operation({
  name: "restore-page",
  description: "Bring back a deleted page, or an earlier version of one",
  input: z.object({
    path: pathInput,
    from: z.string().optional().describe("A checkpoint; default: the text before the last change"),
    ...pageScope,
  }),
  async run(context, { path: typed, from, ...target }) {
    const { store } = context;
    const path = pagePath(typed);
    const projectId = (await openPages(context, target)) ?? "";
    const key = pageKey(projectId, path);
    const [history, page] = [await historyOf(store, key), await pageAt(store, key)];
    const [version, another] = history.filter(
      ({ id, deleted }) => !deleted && (from ? id.startsWith(from.toLowerCase()) : id !== page?.version_id),
    );
    const help = `\`ai-memory checkpoints ${path}\` lists its versions.`;
    if (!version)
      throw new Failure(
        "not_found",
        `${path} has no ${from ? `text at checkpoint "${from}"` : "earlier text"}. ${help}`,
      );
    if (from && another) throw new Failure("invalid", `"${from}" names more than one checkpoint. ${help}`);
    // Restoring an agent's words does not make them a person's. Generated text has to stop being generated.
    const writer =
      writerOf(context) === "person" && version.writer !== "extraction" ? version.writer : writerOf(context);
    const saved = await savePage(store, {
      projectId,
      path: version.path,
      content: contentOf(version),
      writer,
      sources: sourcesOf(version),
    });
    await mirrorPages(context);
    return { path: saved.path, restored_from: version.id, page_id: saved.id, checkpoint: saved.id };
  },
});
