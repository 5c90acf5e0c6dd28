import { ICON, STYLESHEET } from "../../src/web/assets.ts";
import { question } from "../data/prose.ts";
import { elapsed, perStage, type Row } from "../measure.ts";
import { aSession, deletedPage, newNote, newPage, newSession, newUser, PROJECT, pageBody } from "../props.ts";
import { type Body, listen, type Served, served } from "../served.ts";
import type { Stage } from "../stage.ts";
import { PAGE } from "../stores.ts";

/** Values for the `:names` in an address, and the request's body. */
type Given = Record<string, string | Body | undefined> & { body?: Body };

const aNote = perStage(newNote);
const form = (fields: Record<string, string> = {}): URLSearchParams => new URLSearchParams(fields);
const opening = ({ dice }: Stage): object => ({ key: `own:${dice.hex(20)}`, name: `shared-${dice.hex(8)}` });

const aFeed = perStage(
  async (stage, server: Served): Promise<string> =>
    JSON.parse(await server.ask("POST", "/sync/projects", opening(stage))).id,
);

const USUAL: Record<string, (stage: Stage, server: Served) => string | Promise<string>> = {
  project: () => PROJECT,
  page: () => PAGE,
  session: (stage) => aSession(stage),
  note: (stage) => aNote(stage),
  feed: aFeed,
  words: ({ dice }) => encodeURIComponent(question(dice)),
};

function route(line: string, prepare: (stage: Stage, server: Served) => Given = () => ({})): Row {
  const [method = "", pattern = ""] = line.split(" ");
  return {
    name: `\`${line.replace(/\/assets\/\w+/, "/assets/…")}\``,
    covers: [line],
    isRequest: true,
    async on(stage, cleanup) {
      const server = await served(stage, cleanup);
      return async () => {
        const given = prepare(stage, server);
        let path = pattern;
        for (const [part, name = ""] of pattern.matchAll(/:(\w+)/g)) {
          path = path.replace(part, String(given[name] ?? (await USUAL[name]?.(stage, server))));
        }
        await server.signIn();
        return elapsed(() => server.ask(method, path, given.body));
      };
    },
  };
}

const listening = (...command: string[]): Row => ({
  name: `\`${command.join(" ")}\`, until it listens`,
  covers: [command.join(" ")],
  on: (stage) => async () => {
    const began = performance.now();
    await using _ = await listen(stage, command);
    return performance.now() - began;
  },
});

const gets = (base: string, paths: string): Row[] => paths.split(/\s+/).map((path) => route(`GET ${base}${path}`));

export const ROUTE_ROWS: Row[] = [
  listening("serve"),
  listening("web", "--no-open"),
  ...gets("", `/healthz / /sync /web /web/sign-in /web/search?q=:words ${STYLESHEET.url} ${ICON.url}`),
  ...gets("/api/v1", "/projects /search?global=true&q=:words"),
  ...gets(
    "/api/v1/projects/:project",
    "/search?q=:words /notes /pages /pages/:page /sessions /sessions/:session /handoffs/:session",
  ),
  ...gets(
    "/web/@:project",
    ` /search?q=:words /sessions /sessions/:session /sessions/:session/delete /notes /notes/:note/forget
      /wiki /wiki/:page /history/:page /edit/:page /new`,
  ),
  route("POST /mcp?project=:project", ({ dice }) => ({
    body: {
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name: "memory_query", arguments: { query: question(dice) } },
    },
  })),
  route("POST /web/sign-in", (_, { token }) => ({ body: form({ token }) })),
  route("POST /web/sign-out", () => ({ body: form() })),
  route("POST /web/@:project/save", (stage) => ({
    body: form({ path: `notes/${stage.dice.hex(8)}.md`, body: pageBody(stage) }),
  })),
  route("POST /web/@:project/delete/:page", (stage) => ({ page: newPage(stage), body: form() })),
  route("POST /web/@:project/restore/:page", (stage) => {
    const { path, from } = deletedPage(stage);
    return { page: path, body: form({ from }) };
  }),
  route("POST /sync/projects", (stage) => ({ body: opening(stage) })),
  route("POST /sync/projects/:feed", () => ({ body: { cursor: 0, records: [] } })),
  route("POST /sync/projects/:feed/members", (stage) => ({ body: { grant: newUser(stage) } })),
  route("POST /sync/projects/:feed/claims", ({ dice }) => {
    const record = { kind: "claims", origin: dice.hex(20), receiver_id: null, at: Date.now(), sources: [] };
    return { body: { cursor: 0, record } };
  }),
];

export const DELETING_ROUTE_ROWS: Row[] = [
  route("POST /web/@:project/notes/:note/forget", (stage) => ({ note: newNote(stage), body: form() })),
  route("POST /web/@:project/sessions/:session/delete", (stage) => ({ session: newSession(stage), body: form() })),
];
