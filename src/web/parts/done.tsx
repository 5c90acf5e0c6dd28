import type { Deleted } from "../../operations/privacy/delete.ts";
import { Alert, Heading, Layout } from "./layout.tsx";
import { Reason } from "./text.tsx";

interface Outcome {
  title: string;
  project: string;
  deleted: Deleted;
  back: { href: string; label: string };
}

/** The answer to a deletion. It repeats none of what was deleted. */
export const Done = ({ title, project, deleted, back }: Outcome) => (
  <Layout title={title} project={project}>
    <div class="narrow">
      <Heading title={title} />
      {deleted.copies.length > 0 && (
        <Alert>
          These files may still hold its text: <code>{deleted.copies.join(", ")}</code>
        </Alert>
      )}
      {deleted.left_on_servers.map((reason) => (
        <Reason of={reason} />
      ))}
      <a href={back.href}>{back.label}</a>
    </div>
  </Layout>
);
