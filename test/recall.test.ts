// What a session is told at the moment when one of its commands fails.
import { expect, test } from "bun:test";
import { FENCE_END } from "../src/events/fence.ts";
import { World } from "./support/world.ts";

const ERROR = (line: number) => `src/db.ts(${line},3): error TS2307: Cannot find module './generated/client'.`;

function worldWithFix(output = ERROR(4)) {
  const world = new World();
  const earlier = world.session();
  earlier.prompt("Make it build.");
  earlier.shell("npm run build", output, 2);
  earlier.shell("npx prisma generate");
  earlier.shell("npm run build");
  earlier.reply(
    `It failed because the Prisma client is generated, and is not checked in. ${"It builds now. ".repeat(60)}`,
  );
  world.ok(["fold"]);
  return world;
}

test("the same error brings the earlier fix: fenced, short, and once", () => {
  const session = worldWithFix().session();
  const { output, context } = session.shell("npx tsc", ERROR(90), 1);
  expect(output.hookSpecificOutput.hookEventName).toBe("PostToolUseFailure");
  expect(context).toContain("running `npx prisma generate`");
  expect(context).toContain("the Prisma client is generated");
  expect(context).toEndWith(FENCE_END);
  expect(Buffer.byteLength(context)).toBeLessThanOrEqual(600);
  expect(session.shell("npx tsc", ERROR(90), 1).output).toEqual({});
});

test("it is silent for another error, another project, and a command that succeeded", () => {
  const world = worldWithFix();
  expect(world.session().shell("npm run build", ERROR(4).replace("client", "types"), 2).output).toEqual({});
  expect(
    world.session("claude-code", { cwd: world.repository("other") }).shell("npm run build", ERROR(4), 2).output,
  ).toEqual({});
  expect(world.session().shell("cat build.log", ERROR(4)).output).toEqual({});
});

test("it is silent when the error could be anything, or was never fixed", () => {
  for (const vague of ["Error: failed", "SyntaxError: Unexpected end of JSON input"])
    expect(worldWithFix(vague).session().shell("npm run build", vague, 2).output).toEqual({});
  const world = new World();
  const earlier = world.session();
  earlier.shell("npm run build", ERROR(4), 2);
  earlier.edit("src/db.ts");
  earlier.shell("npm run build", ERROR(4), 2);
  world.ok(["fold"]);
  expect(world.session().shell("npm run build", ERROR(4), 2).output).toEqual({});
});

test.each([
  "Error: Cannot find module 'left-pad'",
  "Error: Cannot find module 'got'",
  "SyntaxError: Unexpected token 'export'",
  "TypeError: connect() got an unexpected keyword argument 'proxies'",
  "Error: ENOSPC: no space left on device",
])("%p is not taken for a test's assertion", (error) =>
  expect(worldWithFix(error).session().shell("npm run build", error, 1).context).toContain("prisma generate"),
);
