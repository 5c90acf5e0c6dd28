// Secrets of real shapes. They are put together here, so that no scanner takes this file for a leak.
import { createHash } from "node:crypto";

let drawn = 0;
const draw = (length: number) =>
  `A1b${createHash("shake256", { outputLength: length * 2 })
    .update(String(drawn++))
    .digest("base64")
    .replace(/[+/=]/g, "")}`.slice(0, length);
const hex = (length: number) => createHash("sha256").update(draw(20)).digest("hex").slice(0, length);

/** `§` in the text stands for the secret. */
const planted = (text: string, secret: string) => ({ text: text.replace("§", () => secret), secret });
const token = (prefix: string, body: string) => planted(`use ${prefix}§ here`, body);
const pem = (kind: string, edge: string) => `-----${edge} ${kind}PRIVATE KEY-----`;

export const SECRETS = [
  ...["sk-ant-api03-", "sk-proj-", "sk-", "sk-or-v1-", "sk_live_", "rk_test_", "whsec_", "ghp_", "gho_", "github_pat_"]
    .concat(["glpat-", "xoxb-1234567890-", "xapp-1-", "AIza", "GOCSPX-", "ya29.", "npm_", "hf_", "gsk_", "xai-"])
    .concat(["shpat_", "dop_v1_", "dckr_pat_", "pypi-AgE", "hvs.", "lin_api_", "sntrys_", "tvly-", "pcsk_", "napi_"])
    .concat(["ABSK", "fo1_", "nfp_", "pul-", "ops_eyJ", "lsv2_pt_", "xkeysib-", "ATBB", "sgp_"])
    .map((prefix) => token(prefix, draw(40))),
  token("AKIA", draw(16).toUpperCase()),
  token(`SG.${draw(22)}.`, draw(43)),
  token("123456789:AA", draw(33)),
  token(`${draw(14)}.atlasv1.`, draw(64)),
  token("abc8Q~", draw(34)),
  token(`eyJhbGciOiJIUzI1NiJ9.eyJ${draw(30)}.`, draw(43)),
  token("https://hooks.slack.com/services/T0000/B0000/", draw(24)),
  planted(`${pem("RSA ", "BEGIN")}\n${draw(64)}\n§\n${pem("RSA ", "END")}`, draw(64)),
  planted(`{"private_key": "${pem("", "BEGIN")}\\n${draw(64)}\\n§\\n${pem("", "END")}\\n"}`, draw(64)),
  planted(`${pem("OPENSSH ", "BEGIN")}\n${draw(64)}\n§`, draw(64)),
  planted(`${pem("RSA ", "BEGIN")}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,${hex(32)}\n\n§`, draw(64)),
  planted(`§\n${draw(20)}\n${pem("EC ", "END")}`, draw(64)),
  planted("psql postgres://app:§@db.example.com:5432/shop", `p@ss${draw(8)}`),
  planted("redis://:§@cache:6379", draw(12)),
  planted("git clone https://§@example.com/a/b.git", hex(40)),
  planted("https://a.blob.core.windows.net/c?sv=2024&sig=§", draw(40)),
  planted("AccountName=a;AccountKey=§;EndpointSuffix=core.windows.net", `${draw(60)}==`),
  planted("Server=db;Uid=app;Pwd=§;", draw(10)),
  planted("curl -H 'Authorization: Bearer §' https://example.com", draw(32)),
  planted("Authorization: Basic §", `${draw(26)}==`),
  planted('{"Authorization": "token §"}', hex(40)),
  planted("X-Api-Key: §", hex(32)),
  planted("Ocp-Apim-Subscription-Key: §", hex(32)),
  planted("Cookie: session=§; theme=dark", draw(32)),
  planted("curl -u admin:§ https://example.com", draw(9)),
  planted("mysql -u root -p§ shop", draw(9)),
  planted("deploy --password §", draw(9)),
  planted("deploy --api-key=§", draw(20)),
  planted("export DB_PASSWORD=§", "correcthorse"),
  planted("export DB_PASSWORD=§", `Tr0ub&dor,${draw(4)}`),
  planted("export DB_PASSWORD=§", `$ecret9${draw(4)}`),
  planted("export DB_PASSWORD='§'", `$uper!${draw(6)}`),
  planted("PGPASSWORD='§' psql", "two words 9"),
  planted("PASS=§ ./login", draw(10)),
  planted("AWS_SECRET_ACCESS_KEY=§", `${draw(20)}/${draw(19)}`),
  planted("aws_secret_access_key = §", `${draw(20)}+${draw(19)}`),
  planted("aws configure set aws_secret_access_key §", draw(40)),
  planted("OPENAI_KEY=§", draw(32)),
  planted("JWT_SECRET_PROD=§", draw(32)),
  planted("DB_PASSWORD_2=§", draw(12)),
  planted("$env:API_TOKEN = '§'", draw(24)),
  planted("//registry.example.com/:_authToken=§", draw(36)),
  planted('{"auths": {"example.com": {"auth": "§"}}}', `${draw(30)}==`),
  planted('{"password": "§"}', "open sesame"),
  planted('{\\"client_secret\\":\\"§\\"}', draw(24)),
  planted("db:\n  password: §\n  port: 5432", "swordfish"),
  planted("- name: DB_PASSWORD\n  value: §", draw(12)),
  planted("client-key-data: §", draw(80)),
  planted("<password>§</password>", draw(12)),
  planted("machine example.com login me password §", draw(12)),
  planted("CREATE USER app WITH PASSWORD '§';", draw(12)),
  planted("CREATE USER app IDENTIFIED BY '§';", draw(12)),
  planted('const apiKey: string = "§";', draw(24)),
  planted("**Password:** `§`", draw(12)),
  planted("The staging password is §, by the way.", `hunter2${draw(3)}`),
  planted("パスワードは§です", draw(10)),
  planted("DBのパスワードは「§」です", "sakurasaku"),
  planted("APIキー：§", draw(24)),
  planted("password：§", draw(10)),
  planted("passwordは§です", draw(10)),
  planted("数据库密码是§", draw(10)),
  planted("ＡＰＩキーは §", draw(11)),
  planted("password: |\n  §\nport: 1", draw(12)),
  planted("| password | § |", draw(12)),
  planted("define('DB_PASSWORD', '§');", draw(12)),
  planted('connection.setPassword("§")', draw(12)),
  planted("FROM node\nENV API_KEY §", draw(12)),
  planted("pw: §", draw(12)),
  planted("gh secret set DEPLOY --body §", draw(12)),
  planted("openssl enc -pass pass:§", draw(12)),
  planted("echo § | docker login -u me --password-stdin", draw(12)),
  planted("use the token § to log in", `${draw(20)}7x`),
];
