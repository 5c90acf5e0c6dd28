import { raw } from "hono/html";
import type { Child, PropsWithChildren } from "hono/jsx";
import { GLOBAL } from "../../store/page-tables.ts";
import { ICON, STYLESHEET } from "../assets.ts";
import { HOME, projectLabel, projectUrl, SIGN_OUT, searchUrl } from "../urls.ts";
import { Text } from "./text.tsx";

const TABS = { Overview: [], Sessions: ["sessions"], Notes: ["notes"], Wiki: ["wiki"] } satisfies Record<
  string,
  string[]
>;

export const Document = ({ title, children }: PropsWithChildren<{ title: string }>) => (
  <>
    {raw("<!doctype html>")}
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="color-scheme" content="light dark" />
        <title>{`${title} · ai-memory`}</title>
        <link rel="stylesheet" href={STYLESHEET.url} />
        <link rel="icon" href={ICON.url} />
      </head>
      <body>{children}</body>
    </html>
  </>
);

interface Frame {
  title: string;
  project?: string;
  tab?: keyof typeof TABS;
  /** The page has a search field of its own. */
  searches?: boolean;
}

export const Layout = ({ title, project, tab, searches, children }: PropsWithChildren<Frame>) => (
  <Document title={project && project !== title ? `${title} · ${projectLabel(project)}` : title}>
    <a class="skip" href="#main">
      Skip to the content
    </a>
    <header class="top">
      <nav class="trail" aria-label="Breadcrumb">
        <a class="brand" href={HOME}>
          ai-memory
        </a>
        {project && (
          <a href={project === GLOBAL ? projectUrl(project, "wiki") : projectUrl(project)}>
            <Text of={projectLabel(project)} />
          </a>
        )}
      </nav>
      {!searches && (
        <search>
          <form action={searchUrl(project)}>
            <input
              type="search"
              name="q"
              aria-label={project ? "Search this project" : "Search all projects"}
              placeholder="Search"
            />
          </form>
        </search>
      )}
      {project && project !== GLOBAL && (
        <nav class="tabs" aria-label="Project">
          {Object.entries(TABS).map(([name, parts]) => (
            <a href={projectUrl(project, ...parts)} aria-current={name === tab ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
      )}
    </header>
    <main id="main">{children}</main>
    <footer>
      <form method="post" action={SIGN_OUT}>
        <button type="submit" class="plain">
          Sign out
        </button>
      </form>
    </footer>
  </Document>
);

export const Heading = ({ title, actions, children }: PropsWithChildren<{ title: string; actions?: Child }>) => (
  <header class="heading">
    <div>
      <h1>
        <Text of={title} />
      </h1>
      {children}
    </div>
    {actions && <div class="actions">{actions}</div>}
  </header>
);

export const Empty = ({ title, children }: PropsWithChildren<{ title: string }>) => (
  <div class="empty">
    <strong>{title}</strong>
    <p>{children}</p>
  </div>
);

export const Alert = ({ children }: PropsWithChildren) => (
  <div class="notice warning" role="alert">
    {children}
  </div>
);

/** The question before something that cannot be undone. It posts to its own address. */
export const Confirm = ({ verb, back, children }: PropsWithChildren<{ verb: string; back: string }>) => (
  <form method="post" class="stack narrow">
    {children}
    <div class="actions">
      <button type="submit" class="danger">
        {verb}
      </button>
      <a class="button" href={back}>
        Keep it
      </a>
    </div>
  </form>
);
