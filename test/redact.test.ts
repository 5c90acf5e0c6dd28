import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { printable } from "../src/events/markup.ts";
import { redact } from "../src/events/redact.ts";
import { sanitize } from "../src/events/sanitize.ts";
import { SECRETS } from "./support/secrets.ts";

/** Any eight characters in a row would give part of it away. */
const leaks = (secret: string, text: string) =>
  Array.from({ length: secret.length - 7 }, (_, start) => secret.slice(start, start + 8)).some((part) =>
    text.includes(part),
  );

test("every kind of secret is masked whole", () => {
  expect(SECRETS.filter(({ text, secret }) => leaks(secret, redact(text))).map(({ text }) => redact(text))).toEqual([]);
});

test("masking twice changes nothing more", () => {
  for (const { text } of SECRETS) expect(redact(redact(text))).toBe(redact(text));
});

test("a secret is found through colours, and wherever a long text is cut", () => {
  const [{ text, secret } = { text: "", secret: "" }] = SECRETS;
  expect(redact(text.replace(secret, `\x1b[1m${secret.slice(0, 9)}\x1b[0m${secret.slice(9)}`))).toBe(
    "use [REDACTED] here",
  );
  for (const edge of [1000, 4000, 10_900, 32_768]) {
    for (let padding = edge - 70; padding < edge + 10; padding += 7) {
      const long = `${"a ".repeat(edge).slice(0, padding)} ${text} ${"b ".repeat(40_000)}`;
      expect(leaks(secret, JSON.stringify(sanitize({ kind: "prompt", text: long })))).toBe(false);
      expect(leaks(secret, JSON.stringify(sanitize({ kind: "command", command: long, exit: 1, output: long })))).toBe(
        false,
      );
    }
  }
});

const ORDINARY = [
  "commit 4be1c07d9f3a2b6c8e5d7f1a0b9c8d7e6f5a4b3c and 550e8400-e29b-41d4-a716-446655440000",
  "task-release-2027-01-02-candidate-build and sk-learn-pipeline-example-project",
  "git@github.com:acme/api.git, https://example.com:8080/@scope/pkg and ssh://git@example.com:22/a",
  "const token = await getToken(user);",
  "const password = req.body.password;",
  "password: string;",
  "| password | required | and | token | varchar(255) | and | api_key | The key |",
  'form.get("password", "default") and headers.set("token", "missing")',
  'echo "$TOKEN" | docker login --password-stdin',
  "the token 4be1c07d9f3a2b6c8e5d7f1a0b9c8d7e6f5a4b3c and token Base64UrlEncodedString",
  "password: z.string().min(8),",
  "password: async () => await signer.sign(),",
  "readonly credentials: CredentialsContainer;",
  "password: URLPatternComponentResult;",
  "export type TemplateToken = NoSubstitutionTemplateLiteral | PseudoLiteral;",
  "return &ast.Stmt{Token: expr.(ast.Node).Pos(), Expr: expr}",
  "self._passphrase = passphrase",
  "self.pwd = pwd",
  "self.username, self.password = credentials",
  "def sign(self, private_key: ed25519.Ed25519PrivateKey, data: bytes):",
  "user_pass = '%s:%s' % (user, word)",
  'password = b""',
  "if (token === undefined || password == null) return;",
  "max_tokens=4096, token_count: 123456789, tokens: 1000000000",
  'cache_key = "user-profile-settings-v2"; sortKey: "2027-01-02T09:14:00Z"; PRIMARY_KEY=customer_id',
  "export API_KEY=$OPENAI_API_KEY TOKEN=$(gh auth token) PASSWORD=$db_password",
  "export ANTHROPIC_API_KEY=sk-ant-...",
  "PWD=/home/me/project",
  "--- PASS: TestLogin (0.00s)",
  "PASS=12 FAIL=0",
  'fetch(url, { credentials: "same-origin" })',
  "SyntaxError: Unexpected token: punc",
  "The password is hashed with bcrypt. The token is refreshed hourly.",
  "Reset the password: send a link by email first.",
  "The password reset flow uses a token bucket.",
  "パスワードはbcryptでハッシュ化する。トークンはDynamoDBに保存する。",
  'If it starts with "-----BEGIN PRIVATE KEY-----", parse it as PKCS#8. Never use Node 18.',
];

test("ordinary code and prose stay intact", () => {
  expect(ORDINARY.map(redact)).toEqual(ORDINARY);
});

test("<private> spans are dropped, nested, unclosed or in any case", () => {
  expect(redact("a <private>b <private>c</private> d</private> e <PRIVATE>f")).toBe("a  e ");
});

test("printable text holds no control character or broken pair", async () => {
  const unit = fc.oneof(
    fc.constantFrom("\x1b", "[", "]", "0m", "\x07", "\x9b", "\r", "\ud83d"),
    fc.string({ unit: "binary" }),
  );
  await fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(printable(text)).not.toMatch(/(?![\t\n])\p{Cc}|\p{Cs}/u);
    }),
    { seed: 1 },
  );
});

// At this size a pattern that is quadratic runs for minutes, and the test times out.
test("a secret is still found after a megabyte of near-misses", () => {
  const units = ["sk-", "eyJ", "eyJaaaaaaaa.", "://a:", "password=", 'token="', "password: a.", `${"A".repeat(41)}\n`];
  units.push("-----BEGIN PRIVATE KEY-----", "mysql ", "<private ", "bearer ", "SG.", "1", " ", "-", "a", "\x1b]");
  const hints = " -----END @ :AA password= private key curl ";
  for (const unit of units) {
    const text = `token=${unit.repeat(2 ** 20 / unit.length)}\x07${hints}\nDB_PASSWORD=swordfish`;
    expect(redact(text).slice(-22)).toBe("DB_PASSWORD=[REDACTED]");
  }
});
