import type { Host } from "../host/host.ts";
import { changeFile, type FileChange } from "./change-file.ts";
import { addEdit } from "./edits.ts";
import { installExecutable } from "./executable.ts";
import { type AgentEdit, fingerprintOf, readReceipts, writeReceipts } from "./receipts.ts";
import { missingFolders } from "./user-file.ts";

const placeOf = ({ agent, edit }: AgentEdit): string => JSON.stringify([agent, edit.kind, "path" in edit && edit.path]);

/** Without `apply` nothing is written, and the changes are those that would be made. */
export function install(host: Host, wanted: AgentEdit[], apply: boolean): FileChange[] {
  const receipts = readReceipts(host);
  // First, because a running agent calls a hook as soon as it is written.
  if (apply && wanted.some(({ part }) => part !== "instructions")) installExecutable(host);

  return [...Map.groupBy(wanted, ({ edit }) => edit.file)].map(([file, edits]) =>
    changeFile(file, apply, (before) => {
      // A receipt is void once the user has taken our entries out by hand, or replaced the file.
      const earlier = before?.includes("ai-memory") ? receipts.files[file] : undefined;
      const blanks = { ...earlier?.blanks };
      const text = edits.reduce((text, { edit }) => addEdit(text, edit, blanks), before ?? "");
      const folders = missingFolders(file);
      const places = edits.map(placeOf);
      const done = () => {
        receipts.createdFolders.push(...folders);
        receipts.files[file] = {
          original: earlier ? earlier.original : fingerprintOf(before),
          blanks,
          edits: [...(earlier?.edits ?? []).filter((old) => !places.includes(placeOf(old))), ...edits],
          changedAt: earlier && text === before ? earlier.changedAt : Date.now(),
        };
        writeReceipts(host, receipts);
      };
      return { text, shared: edits.every(({ part }) => part === "instructions"), done };
    }),
  );
}
