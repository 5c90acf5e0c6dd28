import { z } from "zod";
import { isAgentShell } from "../agents/shell.ts";
import { byteLength, oneLine } from "../events/clip.ts";
import { shortId } from "../events/ids.ts";
import { redact } from "../events/redact.ts";
import { Failure } from "../host/failure.ts";
import { addNote, notesOf } from "../notes/notes.ts";
import { GLOBAL } from "../store/page-tables.ts";
import { write } from "../store/store.ts";
import type { Note } from "../store/tables.ts";
import { writeRulePages } from "../wiki/generate.ts";
import { ensureProject, findProject } from "./context.ts";
import { flag, operation, scope } from "./operation.ts";
import { forgetText } from "./privacy/delete.ts";
import { refresh } from "./refresh.ts";
import { settle } from "./settle.ts";

const NOTE_MAX_BYTES = 360;

const described = ({ id, text, at, project_id, session_id, author }: Note) => ({
  id: shortId(id),
  text,
  created_at: new Date(at).toISOString(),
  global: project_id === null,
  author,
  session_id,
});

export const remember = operation({
  name: "remember",
  description: "Add a standing note, which every new session receives",
  input: z.object({
    text: z.array(z.string()).min(1).describe("One short statement"),
    global: flag("For every project on this machine. No team server is sent it"),
    ...scope,
  }),
  async run(context, input) {
    const text = oneLine(redact(input.text.join(" ")));
    if (!text) throw new Failure("invalid", "The note is empty.");
    if (input.global && input.project)
      throw new Failure("invalid", "A note is for one project or for all. Give --project or --global.");
    if (byteLength(text) > NOTE_MAX_BYTES) {
      throw new Failure(
        "invalid",
        `A note is at most ${NOTE_MAX_BYTES} bytes. Longer text belongs in a page: \`ai-memory write-page\`.`,
      );
    }
    await refresh(context);
    // The user hears of a note that an agent wrote through its shell.
    const announced = isAgentShell(context.host.env) ? 0 : 1;
    const project_id = input.global ? null : (await ensureProject(context, input.project)).id;
    const { note, replaced } = await write(context.store, (locked) =>
      addNote(locked, { project_id, text, session_id: null, at: Date.now(), announced }),
    );
    await writeRulePages(context.store, project_id ?? GLOBAL);
    await settle(context);
    return { note: described(note), replaced: replaced.filter((old) => old.text !== text).map(described) };
  },
});

export const listNotes = operation({
  name: "notes",
  description: "List the standing notes, newest first",
  input: z.object({ ...scope }),
  onlyReads: true,
  async run(context, { project }) {
    await refresh(context);
    return { notes: (await notesOf(context.store, (await findProject(context, project))?.id)).map(described) };
  },
});

function noteNamed(notes: Note[], wanted: string): Note {
  const words = oneLine(wanted).normalize("NFKC").toLowerCase();
  const textOf = (note: Note): string => note.text.normalize("NFKC").toLowerCase();
  // Whole words only: this deletes for good.
  const phrase = new RegExp(`(?<![a-z\\d])${RegExp.escape(words)}(?![a-z\\d])`);
  const [found = []] = [
    notes.filter(({ id }) => /^[0-9a-f]{4,}$/.test(words) && id.startsWith(words)),
    notes.filter((note) => textOf(note) === words).slice(0, 1),
    notes.filter((note) => words !== "" && phrase.test(textOf(note))),
  ].filter((matches) => matches.length > 0);
  if (!found[0]) throw new Failure("not_found", `No note matches "${wanted}". \`ai-memory notes\` lists them.`);
  if (found.length === 1) return found[0];
  const listing = found.slice(0, 10).map(({ id, text }) => `\n  ${shortId(id)}  ${text}`);
  throw new Failure("invalid", `"${wanted}" matches ${found.length} notes. Give the id of one:${listing.join("")}`);
}

export const forget = operation({
  name: "forget",
  description: "Remove a standing note for good, from later briefs and from the record",
  input: z.object({ note: z.array(z.string()).min(1).describe("Its id, or some of its words"), ...scope }),
  async run(context, input) {
    await refresh(context);
    const project = await findProject(context, input.project);
    const note = noteNamed(await notesOf(context.store, project?.id), input.note.join(" "));
    return { note: described(note), deleted: await forgetText(context, note.project_id, note.text) };
  },
});
