import { Hono, type Context as Http } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { shortId } from "../../events/ids.ts";
import type { Authorised } from "../../server/guards.ts";
import type { Service } from "../../server/service.ts";
import { hashOf } from "../../team/tokens.ts";
import { Alert, Document } from "../parts/layout.tsx";
import { formOf } from "../request.ts";
import { issue, LIFETIMES_MS, spend, tokenHashOf } from "../sign-ins.ts";
import { HOME, SIGN_IN } from "../urls.ts";

const SignIn = ({ next, problem }: { next?: string; problem?: string }) => (
  <Document title="Sign in">
    <main class="gate">
      {problem && <Alert>{problem}</Alert>}
      <form method="post" action={SIGN_IN} class="stack">
        <h1>Sign in to ai-memory</h1>
        <p class="muted">
          On your own machine, run <code>ai-memory web</code>, which signs you in. On a team server, enter the token
          that you were given.
        </p>
        <label>
          Token
          <input type="password" name="token" autocomplete="current-password" required autofocus />
        </label>
        <input type="hidden" name="next" value={next} />
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
    </main>
  </Document>
);

/** Where to go on to, which can only be one of our own pages. */
function destination(next = ""): string {
  const url = URL.parse(next, "http://localhost");
  return url?.pathname.startsWith(`${HOME}/`) ? url.pathname + url.search : HOME;
}

/** Signs in and out, and stops every request that goes further without a viewer. */
export function signInRoutes(service: Service): Hono<Authorised> {
  const store = async () => (await service.context()).store;
  // Cookies know no ports, and one machine can serve several data directories.
  const cookieName = async () => `ai-memory-${shortId((await store()).origin)}`;

  async function admit(http: Http, tokenHash: string | undefined): Promise<boolean> {
    if (!(await service.viewerOfHash(tokenHash)) || !tokenHash) return false;
    setCookie(http, await cookieName(), await issue(await store(), "cookie", tokenHash), {
      path: HOME,
      httpOnly: true,
      sameSite: "Lax",
      // Behind a proxy that ends TLS, only the browser knows the scheme.
      secure: (http.req.header("origin") ?? http.req.url).startsWith("https:"),
      maxAge: LIFETIMES_MS.cookie / 1000,
    });
    return true;
  }

  async function viewerOf(http: Http) {
    const cookie = getCookie(http, await cookieName());
    return service.viewerOfHash(cookie && (await tokenHashOf(await store(), cookie)));
  }

  return new Hono<Authorised>()
    .get("/sign-in", async (http) => {
      const { ticket, next } = http.req.query();
      const isAdmitted = ticket && (await admit(http, await spend(await store(), "ticket", ticket)));
      if (isAdmitted || (await viewerOf(http))) return http.redirect(destination(next), 303);
      if (!ticket) return http.html(<SignIn />);
      return http.html(<SignIn next={next} problem="That link has been used, or is too old." />, 401);
    })
    .post("/sign-in", async (http) => {
      const { token = "", next } = await formOf(http);
      if (await admit(http, hashOf(token.trim()))) return http.redirect(destination(next), 303);
      return http.html(<SignIn next={next} problem="That token is not valid. It may have been replaced." />, 401);
    })
    .post("/sign-out", async (http) => {
      await spend(await store(), "cookie", deleteCookie(http, await cookieName(), { path: HOME }) ?? "");
      return http.redirect(SIGN_IN, 303);
    })
    .use(async (http, next) => {
      const viewer = await viewerOf(http);
      if (viewer) {
        http.set("context", await service.contextFor(viewer));
        return next();
      }
      if (http.req.method !== "POST") return http.html(<SignIn next={destination(http.req.url)} />, 401);
      const problem = "You were signed out, so nothing was changed. Sign in in another tab, then reload this one.";
      return http.html(<SignIn problem={problem} />, 401);
    });
}
