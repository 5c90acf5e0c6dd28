import type { Command } from "commander";
import { plural } from "../../events/wording.ts";
import { exportWiki } from "../../operations/pages/export.ts";
import { connect, disconnect, grant, revoke, sync } from "../../operations/team/connect.ts";
import { addUser, expireUser, listUsers, rotateToken } from "../../operations/team/users.ts";
import { addCommand, databaseOption } from "../command.ts";
import { columns } from "../format.ts";

type Synced = Awaited<ReturnType<typeof sync.run>>;

const standing = ({ projects }: Synced): string =>
  columns(
    projects.map(({ project, server, pushed, pulled, refused, waiting, error }) => [
      project || "(purged)",
      server,
      [
        `${pushed} pushed, ${pulled} pulled`,
        refused > 0 && `${refused} refused (\`ai-memory status\` says why)`,
        waiting > 0 && `${waiting} waiting`,
      ]
        .filter(Boolean)
        .join(", "),
      error ?? "",
    ]),
  ) || "No project is shared. Run `ai-memory connect <url>` in a project, or with --all.";

const failed = ({ projects }: Synced): boolean => projects.some(({ error, waiting }) => error !== null || waiting > 0);

const isExposed = (server: string): boolean => /^http:\/\/(?!(?:localhost|127\.[\d.]+|\[::1\])(?:[:/]|$))/.test(server);

const showToken = ({ name, token }: { name: string; token: string }): string =>
  `The token of ${name}, for \`ai-memory connect\`. It is not shown again:\n${token}`;

const showMembers = ({ project, members }: { project: string; members: string[] }): string =>
  `${project}: ${members.join(", ") || "no user has it"}`;

export function addTeamCommands(program: Command): void {
  addCommand(program, connect, {
    positional: ["url"],
    show: (result: Awaited<ReturnType<typeof connect.run>>) =>
      [
        `Connected to ${result.server} as ${result.user}.`,
        ...(isExposed(result.server) ? ["This is plain HTTP: use it only on a network that you trust."] : []),
        standing(result),
      ].join("\n"),
    failed,
  });
  addCommand(program, sync, { show: standing, failed });
  addCommand(program, disconnect, {
    show: ({ disconnected, unsent, was_sharing_all, sharing_agents }) =>
      [
        `Stopped sharing ${plural(disconnected, "project")}.${was_sharing_all ? " New projects stay local too." : ""}`,
        ...(unsent > 0
          ? [`The server never got ${plural(unsent, "change")}. \`ai-memory connect\` sends them, deletions included.`]
          : []),
        ...sharing_agents.map(
          (agent) =>
            `The hooks of ${agent} will share it again, until \`ai-memory install-hooks --agent ${agent} --apply\`.`,
        ),
      ].join("\n"),
  });

  const user = program.command("user").description("Manage a server's users, where its store is");
  const onServer = [
    addCommand(program, grant, { positional: ["user"], show: showMembers }),
    addCommand(program, revoke, { positional: ["user"], show: showMembers }),
    addCommand(user, addUser, { positional: ["name"], show: showToken }),
    addCommand(user, listUsers, {
      show: ({ users }) =>
        columns(
          users.map(({ name, expired, projects }) => [name, expired ? "expired" : "active", projects.join(", ")]),
        ) || "No users yet. Add one with `ai-memory user add <name>`.",
    }),
    addCommand(user, expireUser, {
      positional: ["name"],
      show: ({ name }) => `The token of ${name} is refused from now on.`,
    }),
    addCommand(user, rotateToken, { positional: ["name"], show: showToken }),
    addCommand(program, exportWiki, {
      positional: ["folder"],
      show: ({ folder, pages }) => `Wrote ${plural(pages, "page")} to ${folder}.`,
    }),
  ];
  for (const command of onServer) command.addOption(databaseOption());
}
