// `ai-memory web`. It always starts a server of its own, so that its ticket never goes to whatever else holds the port.
import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { type Context, findProject, openContext } from "../operations/context.ts";
import { settle } from "../operations/settle.ts";
import { startServer } from "../server/start.ts";
import { hashOf, localToken } from "../team/tokens.ts";
import { pages } from "./app.tsx";
import { issue } from "./sign-ins.ts";
import { projectUrl, SIGN_IN, withQuery } from "./urls.ts";

const ANY_PORT = "127.0.0.1:0";

function listen(context: Context, bind: string | undefined) {
  try {
    return startServer(context, { bind, pages });
  } catch (error) {
    if (bind || !(error instanceof Failure && error.code === "conflict")) throw error;
    return startServer(context, { bind: ANY_PORT, pages });
  }
}

/** The link leads to the current directory's project, if it has one. */
export async function serveForBrowser(host: Host, bind?: string): Promise<{ origin: string; link: string }> {
  const context = await openContext(host);
  await settle(context);
  const project = await findProject(context);
  const ticket = await issue(context.store, "ticket", hashOf(localToken(host)));
  const { origin } = listen(context, bind).url;
  return { origin, link: origin + withQuery(SIGN_IN, { ticket, next: project && projectUrl(project.name) }) };
}

/** With no way to open one, the printed link is all there is. */
export function openInBrowser({ env, platform }: Host, link: string): void {
  const usual =
    platform === "win32" ? ["rundll32", "url.dll,FileProtocolHandler"] : [platform === "darwin" ? "open" : "xdg-open"];
  const [name = "", ...flags] = env.BROWSER ? [env.BROWSER] : usual;
  const opener = Bun.which(name);
  if (opener) Bun.spawn([opener, ...flags, link], { stdio: ["ignore", "ignore", "ignore"], detached: true }).unref();
}
