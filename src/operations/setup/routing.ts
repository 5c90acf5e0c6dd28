import { z } from "zod";
import { markPassage, PASSAGE_END, PASSAGE_START } from "../../install/edits.ts";
import { INSTRUCTIONS } from "../../install/instructions.ts";
import { allTargets } from "../../install/targets.ts";
import { operation } from "../operation.ts";

/** A user-wide file that is named like this has a namesake at the top of each project. */
const PROJECT_FILE = /^[A-Z]+\.md$/;

export const selfRouting = operation({
  name: "self-routing",
  description: "Give the passage that tells an agent when to use memory, for its instruction file",
  input: z.object({}),
  onlyReads: true,
  async run({ host }) {
    const named = (await allTargets(host)).filter(({ setup }) => setup.instructions?.match(PROJECT_FILE));
    return {
      markered_block: markPassage(INSTRUCTIONS),
      marker_start: PASSAGE_START,
      marker_end: PASSAGE_END,
      agent_filenames: {
        ...Object.fromEntries(named.map(({ id, setup }) => [id, setup.instructions])),
        default: "AGENTS.md",
      },
      managed_skills: [],
      target_hints: ["Use your own agent's file at the top of the project, or AGENTS.md if it has none."],
      overwrite_guidance:
        "Replace what lies between the markers if the file has them, else append. Change nothing else.",
      notes: [
        "Nothing was written. `ai-memory install-instructions` makes the same edit, with a preview and a backup.",
      ],
    };
  },
});
