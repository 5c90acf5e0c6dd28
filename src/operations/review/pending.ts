// The user's side of a proposal. No agent's tool reaches these.

import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { Selectable } from "kysely";
import { z } from "zod";
import { Failure } from "../../host/failure.ts";
import { frontmatterOf, pageAt, pageKey } from "../../store/pages.ts";
import { type Store, write } from "../../store/store.ts";
import type { Tables } from "../../store/tables.ts";
import { mirrorPages } from "../../wiki/mirror.ts";
import { savePage } from "../../wiki/record.ts";
import type { Suggestion } from "../../wiki/suggestions.ts";
import { operation, scope } from "../operation.ts";
import { settledProjectId } from "../settle.ts";

type Proposal = Selectable<Tables["proposals"]>;

const suggestionIn = ({ page }: Proposal): Suggestion => JSON.parse(page);

export function describeProposal(proposal: Proposal) {
  const { id, session_id, at } = proposal;
  const { path, lines, rationale, confidence } = suggestionIn(proposal);
  return {
    id,
    path,
    body: lines.join("\n"),
    rationale,
    confidence,
    session_id,
    created_at: new Date(at).toISOString(),
  };
}

const pendingIn = ({ db }: Store, projectId: string): Promise<Proposal[]> =>
  db
    .selectFrom("proposals")
    .selectAll()
    .where("project_id", "=", projectId)
    .where("state", "=", "pending")
    .orderBy("at")
    .execute();

async function findProposal(store: Store, projectId: string, wanted: string): Promise<Proposal> {
  const [found, another] = (await pendingIn(store, projectId)).filter(({ id }) => id.startsWith(wanted.toLowerCase()));
  if (!found)
    throw new Failure(
      "not_found",
      `No proposal "${wanted}" is pending here. \`ai-memory pending-writes list\` shows those that are.`,
    );
  if (another) throw new Failure("invalid", `"${wanted}" names more than one proposal. Give more of its id.`);
  return found;
}

/** A proposal adds to its page as that is now, so no edit made since is lost. */
async function effectOf(store: Store, proposal: Proposal) {
  const { path, frontmatter, lines, writer } = suggestionIn(proposal);
  const page = await pageAt(store, pageKey(proposal.project_id, path));
  const before = page ? page.body.split("\n") : [];
  const body = [...before, ...lines.filter((line) => !before.includes(line))].join("\n");
  return { path, writer, before: page?.body, content: { frontmatter: page ? frontmatterOf(page) : frontmatter, body } };
}

const decide = ({ db }: Store, { id }: Proposal, state: Proposal["state"]) =>
  db.updateTable("proposals").set({ state, page: "" }).where("id", "=", id).execute();

const oneProposal = z.object({ id: z.string().min(1).describe("The proposal's id, or the start of it"), ...scope });

export const listProposals = operation({
  name: "list",
  description: "List the proposals that wait for a decision",
  input: z.object(scope),
  onlyReads: true,
  async run(context, { project }) {
    return {
      proposals: (await pendingIn(context.store, await settledProjectId(context, project))).map(describeProposal),
    };
  },
});

export const showProposal = operation({
  name: "show",
  description: "Show a proposal, and why it was made",
  input: oneProposal,
  onlyReads: true,
  async run(context, { id, project }) {
    return describeProposal(await findProposal(context.store, await settledProjectId(context, project), id));
  },
});

export const diffProposal = operation({
  name: "diff",
  description: "Show how a proposal would change its page",
  input: oneProposal,
  onlyReads: true,
  async run(context, { id, project }) {
    const proposal = await findProposal(context.store, await settledProjectId(context, project), id);
    const { path, before, content } = await effectOf(context.store, proposal);
    const [oldName, oldText] = before === undefined ? ["/dev/null", ""] : [path, `${before}\n`];
    const options = { headerOptions: FILE_HEADERS_ONLY };
    const diff = createTwoFilesPatch(oldName, path, oldText, `${content.body}\n`, undefined, undefined, options);
    return { id: proposal.id, path, diff };
  },
});

export const approveProposal = operation({
  name: "approve",
  description: "Write a proposal into the wiki",
  input: oneProposal,
  async run(context, { id, project }) {
    const projectId = await settledProjectId(context, project);
    const saved = await write(context.store, async (locked) => {
      const proposal = await findProposal(locked, projectId, id);
      const { path, content, writer } = await effectOf(locked, proposal);
      await decide(locked, proposal, "approved");
      return savePage(locked, { projectId, path, content, writer, sources: [proposal.session_id] });
    });
    await mirrorPages(context);
    return { path: saved.path, page_id: saved.id };
  },
});

export const rejectProposal = operation({
  name: "reject",
  description: "Discard a proposal, so that it is not made again",
  input: oneProposal,
  async run(context, { id, project }) {
    const proposal = await findProposal(context.store, await settledProjectId(context, project), id);
    await decide(context.store, proposal, "rejected");
    return { id: proposal.id, path: suggestionIn(proposal).path };
  },
});
