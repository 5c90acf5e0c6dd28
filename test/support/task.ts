/** The short session that every agent's recording, or payloads from its documentation, goes through. */
export const TASK = {
  prompt: "ログアウトを追加して。 Never use Node 18 in this project.",
  narration: "I will write the route first.",
  file: "logout.ts",
  command: "sh check.sh",
  failure: "FAIL logout: expected 401, got 200",
  reply: "The route is there, but its check still fails.",
};

/** The task as it is stored, once its transcript has been read. */
export const TASK_EVENTS = [
  `prompt: ${TASK.prompt}`,
  `reply: ${TASK.narration}`,
  `edit: ${TASK.file}`,
  `$ ${TASK.command} (3) ${TASK.failure}`,
  `reply: ${TASK.reply}`,
];
