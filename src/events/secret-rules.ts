import { isAssignedSecret, isCode, isPlaceholder, looksGenerated, looksRandom } from "./secret-values.ts";

/**
 * What counts as a secret. A rule is compiled and run only on text that holds one of its hints, so a hook pays for
 * almost none. Each pattern starts at a literal, and its unbounded runs cannot be entered twice: time stays linear.
 */
export interface SecretRule {
  /** Lower-case substrings, one of which every match contains. */
  hints: string[];
  /** The group `secret` is replaced. */
  pattern: string;
  ignoreCase?: true;
  /** For shapes that ordinary text shares. */
  confirm?: (secret: string, groups: Record<string, string | undefined>) => boolean;
}

/** Not in the middle of a word, where `task-…` would look like `sk-…`. Escaped separators count as separators. */
const EDGE = String.raw`(?:^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2})`;

/** Tokens made of one of `prefixes` and a `body`. */
const prefixed = (prefixes: string, body: string, confirm?: SecretRule["confirm"]): SecretRule => ({
  hints: prefixes.toLowerCase().split(" "),
  pattern: `${EDGE}(?<secret>(?:${prefixes.replaceAll(".", "\\.").replaceAll(" ", "|")})${body})`,
  confirm,
});

const NAME =
  "(?<name>pass(?:word|wd|phrase)|[_.]pass|[_.]pwd|;pwd|secret(?:[_-]?key)?(?:_base)?|token|_auth|credentials?|" +
  "(?:api|access|private|account|signing|encryption|master|license|auth|app|client|subscription)[_-]?key)" +
  "(?:_(?:\\d{1,2}|prod(?:uction)?|staging|dev|test|live|old|new))?";
/** Not "pass" alone, which every test run prints. */
const NAME_HINTS = ["passw", "passphrase", "_pass", ".pass", "pwd", "secret", "token", "key", "_auth", "credential"];
const SIGN = String.raw`(?:\\?["'\x60]\]?|\*\*|: ?str(?:ing)?(?= =))?(?<sign>[ \t]{0,40}(?::=|=>|:\*\* |[:=：]|\n[ \t]{1,40}value:)[ \t]{0,40})`;

/** For places where a description or a variable stands as often as a value. */
const isUnlikeAWord = (value: string): boolean =>
  !isPlaceholder(value) && !isCode(value) && /[a-z]/i.test(value) && /[\d!@#%^&]/.test(value);

const KEY_HEADER = "-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----";

export const SECRET_RULES: SecretRule[] = [
  {
    hints: ["private key"],
    pattern: `(?<secret>${KEY_HEADER}[^-]*(?:-(?!----)[^-]*){0,40}-----END [A-Z0-9 ]{1,50}-----)`,
  },
  {
    // A key whose last line was cut off. Its first line alone is only a mention.
    hints: ["private key"],
    pattern: String.raw`(?<secret>${KEY_HEADER}(?:\s{1,9}[A-Z][\w-]{1,20}: [^\n]{1,100}){0,4}(?:(?:\\[nr]|[\s"',>#:|→\d+]){1,30}[A-Za-z0-9+/=]{20,}){1,400})`,
  },
  {
    // The body of a key whose first line was cut off.
    hints: ["-----end "],
    pattern: String.raw`(?:^|[^A-Za-z0-9+/=])(?<secret>(?:[A-Za-z0-9+/=]{40,}\n)+(?:[A-Za-z0-9+/=]{1,39}\n)?)`,
  },
  prefixed("sk-", String.raw`[\w-]{20,}`, looksRandom),
  prefixed("sk_live_ sk_test_ rk_live_ rk_test_ whsec_", "[A-Za-z0-9+/=]{16,}"),
  prefixed("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", String.raw`\w{20,}`),
  prefixed("glpat- gldt- glrt- glptt- glsa_ glc_", String.raw`[\w.=-]{18,}`),
  prefixed("xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-", String.raw`[\w-]{10,}`),
  prefixed("AKIA ASIA", "[A-Z0-9]{16,}"),
  prefixed("AIza GOCSPX- ya29. 1//0", String.raw`[\w-]{24,}`),
  prefixed("aim_ npm_ hf_ gsk_ r8_ xai- pplx- nvapi- dapi sbp_ lin_api_ ntn_ figd_ rubygems_", "[A-Za-z0-9]{28,}"),
  prefixed("shpat_ shpss_ shpca_ dop_v1_ doo_v1_ dckr_pat_ sntrys_ sntryu_ sb_secret_", String.raw`[\w=-]{24,}`),
  prefixed("pypi-AgE ATATT3 PMAK- tskey- hvs. dp.pt. dp.st. pscale_ sq0atp- sq0csp-", String.raw`[\w.=-]{22,}`),
  prefixed(
    "tvly- pcsk_ napi_ ABSK fo1_ fm2_ nfp_ pul- ops_eyJ lsv2_ xkeysib- ATBB sgp_",
    String.raw`[\w+/=-]{28,}`,
    looksGenerated,
  ),
  { hints: [".atlasv1."], pattern: String.raw`\.atlasv1\.(?<secret>[\w=-]{40,})` },
  { hints: ["q~"], pattern: String.raw`(?<secret>[\w~.]{3}\dQ~[\w~.-]{31,})` },
  prefixed("AGE-SECRET-KEY-1", "[A-Z0-9]{40,}"),
  prefixed("SG.", String.raw`[\w-]{16,32}\.[\w-]{30,}`),
  {
    hints: ["eyj"],
    pattern: String.raw`(?:^|[^\w-]|\\[nrt]|%[0-9A-F]{2})(?<secret>eyJ[\w-]{8,}\.[\w-]{8,}\.[\w.-]*)`,
  },
  { hints: [":aa"], pattern: String.raw`(?<secret>\d{8,10}:AA[\w-]{30,})` },
  {
    hints: ["hooks.slack.com", "/api/webhooks/"],
    pattern: String.raw`(?:hooks\.slack\.com/\w{1,20}|discord(?:app)?\.com/api/webhooks)/(?<secret>[\w/-]{20,})`,
  },
  {
    hints: ["@"],
    pattern: String.raw`://[^\s/:@]{0,200}:(?<secret>[^\s"'<>/]{1,300}|[^\s"'<>\d][^\s"'<>@]{1,100})@[\w[]`,
    confirm: (value) => !isPlaceholder(value),
  },
  { hints: ["@"], pattern: String.raw`://(?<secret>[\w-]{24,200}):?@` },
  {
    hints: ["sig=", "signature=", "key="],
    pattern: String.raw`[?&](?:sig|key|(?:x-amz-|x-goog-)?signature)=(?<secret>[\w%+/=-]{16,})`,
    ignoreCase: true,
  },
  {
    hints: ["authorization"],
    pattern: String.raw`authorization(?:\\?["']\]?)?[ \t]{0,9}[:=,][ \t]{0,9}(?:\\?["'\x60])?(?:(?<scheme>bearer|basic|token|bot|apikey|key) )?(?<secret>[\w+/=.~:-]{8,})`,
    ignoreCase: true,
    confirm: (value, { scheme }) => Boolean(scheme) || (!isCode(value) && looksRandom(value)),
  },
  {
    hints: ["bearer "],
    pattern: String.raw`bearer (?<secret>[\w+/=.~-]{16,})`,
    ignoreCase: true,
    confirm: looksRandom,
  },
  {
    hints: ["cookie:"],
    pattern: String.raw`cookie: ?(?<secret>[\w.-]{1,80}=[^\n"']{8,})`,
    ignoreCase: true,
  },
  {
    hints: NAME_HINTS,
    pattern: String.raw`${NAME}${SIGN}(?<quote>\\?["'\x60])(?<secret>[^\n]{1,500}?)(?<!\\)\k<quote>`,
    ignoreCase: true,
    confirm: (value, groups) => !/^["'\x60]/.test(value) && isAssignedSecret(value, groups),
  },
  {
    // An environment variable's value runs to the next space, whatever punctuation it has.
    hints: ["pass=", "password=", "passwd=", "passphrase=", "secret="],
    pattern: String.raw`(?:PASS(?:WORD|WD|PHRASE)?|SECRET)=(?<secret>[^\s"'\x60\\;]{6,})`,
    confirm: (value) => !isPlaceholder(value) && !isCode(value),
  },
  {
    hints: NAME_HINTS,
    pattern: String.raw`${NAME}${SIGN}(?<secret>[!#-&(*+\-./-:<-[\]-_a-|~]+)(?=(?<after>[,);]| [a-z|])?)`,
    ignoreCase: true,
    confirm: isAssignedSecret,
  },
  {
    hints: ["key", '"auth"'],
    pattern: String.raw`(?:[A-Z]_KEY|-key-data|"auth)${SIGN}["']?(?<secret>[\w+/=-]{20,})`,
    confirm: looksGenerated,
  },
  {
    // A setter's argument, or the one after a quoted name: `setPassword("…")`, `define('DB_PASSWORD', '…')`.
    hints: NAME_HINTS,
    pattern: String.raw`(?:(?:set|with)_?(?:password|secret|token|api_?key)\(|\(["'][\w.-]{0,60}?${NAME}["'], ?)(?<quote>["'])(?<secret>[^\s"']{6,500})\k<quote>`,
    ignoreCase: true,
    confirm: isUnlikeAWord,
  },
  {
    // A YAML block, a table's row, a Dockerfile's ENV, and `pw:`.
    hints: [...NAME_HINTS, "pw"],
    pattern: String.raw`(?:${NAME}(?:: [|>][+-]?\n[ \t]{1,40}|[ *\x60]{0,40}\|[ \x60]{1,40})|(?:^|\n)ENV \w{0,60}?(?:password|secret|token|_key) "?|\bpw ?[:=] ?)(?<secret>[!#-&(-_a-{}~]{6,100})(?=[\x60"]?[ \t]{0,40}(?:[|\n]|$))`,
    ignoreCase: true,
    confirm: isUnlikeAWord,
  },
  {
    hints: ["pass:", "secret set "],
    pattern: String.raw`(?:-pass(?:in|out|word)? ["']?pass:|secret set [^\n|;&]{1,200}? (?:--body[ =]|-b ?)["']?)(?<secret>[^\s"']+)`,
    confirm: (value) => !isPlaceholder(value),
  },
  {
    hints: ["--password-stdin", "--with-token", "sudo -s", "secret set "],
    pattern: String.raw`echo (?:-n )?["']?(?<secret>[^\s"'|]{1,500})["']? ?\|[^\n|;&]{0,200}?(?:--password-stdin|--with-token|sudo -S|secret set )`,
    confirm: (value) => !isPlaceholder(value),
  },
  {
    hints: ["token ", "api key ", "password "],
    pattern: String.raw`(?:token|api key|password) ["'\x60]?(?<secret>[\w+=-]{16,})`,
    ignoreCase: true,
    confirm: (value) => looksGenerated(value) && /[A-Z]/.test(value) && /\d\D+\d/.test(value),
  },
  {
    hints: ["</"],
    pattern: String.raw`${NAME}>(?<secret>[^\s<]{4,200})</`,
    ignoreCase: true,
    confirm: (value) => !isPlaceholder(value),
  },
  {
    // SQL, .netrc and `aws configure` put only a space between the name and the value.
    hints: ["password ", "identified by ", "_access_key "],
    pattern: String.raw`(?:(?:password|identified by) (?=')|login [^\s]{1,100}\s{1,9}password |_access_key )(?<quote>')?(?<secret>[^\s'"=:]{4,})`,
    ignoreCase: true,
    confirm: (value, { quote }) => !isPlaceholder(value) && (Boolean(quote) || /\d/.test(value)),
  },
  {
    hints: ["--pass", "-token", "-secret", "-key"],
    pattern: String.raw`--(?:[a-z]{1,20}-)?(?:password|passphrase|token|secret|api-key) ["']?(?<secret>[^\s"'-][^\s"']{3,})`,
    confirm: (value) => !isPlaceholder(value) && /[^a-zA-Z.,:`]/.test(value),
  },
  {
    hints: ["mysql", "mariadb", "sshpass", "docker login", "redis-cli"],
    pattern: String.raw`(?:(?:mysql|mariadb)[^\n|;&]{0,200}? -p|(?:sshpass|docker login)[^\n|;&]{0,200}? -p ?|redis-cli[^\n|;&]{0,200}? -a )["']?(?<secret>[^\s"']+)`,
    confirm: (value) => !isPlaceholder(value),
  },
  {
    hints: ["curl "],
    pattern: String.raw` (?:-u ?|--user[ =])["']?[^\s:"']{1,100}:(?<secret>[^\s"']+)`,
    confirm: (value) => !isPlaceholder(value),
  },
  {
    hints: ["password", "passphrase", "token", "key", "secret"],
    pattern: String.raw`(?:password|passphrase|token|api key|secret)(?: for [\w@.-]{1,40})? (?:is|was|to)(?: now)?:? (?<quote>["'\x60])?(?<secret>[!#-&(-_a-~]{5,}[!#-&(*+/-9<-_a-~])`,
    ignoreCase: true,
    confirm: (value, { quote }) =>
      !isPlaceholder(value) && !isCode(value) && (/[\d!@#$%^&*]/.test(value) || (Boolean(quote) && value.length > 11)),
  },
  {
    hints: [
      "パスワード",
      "passwordは",
      "パスフレーズ",
      "暗証番号",
      "トークン",
      "キー",
      "シークレット",
      "密码",
      "密碼",
      "密钥",
      "金鑰",
      "令牌",
      "비밀번호",
    ],
    pattern: String.raw`(?:(?<password>[Pp]assword(?=は)|パスワード|パスフレーズ|暗証番号|密码|密碼|비밀번호)|トークン|キー|シークレット|密钥|金鑰|令牌)[ 　]{0,3}(?<sign>[:：=＝]|[はがを是为為는][、:：]?)[ 　]{0,3}(?<quote>[「『“"'\x60])?(?<secret>[!#-&(-_a-~]{4,})`,
    confirm: (value, { password, sign = "", quote }) =>
      !isPlaceholder(value) &&
      !isCode(value) &&
      (password
        ? /[\d!@#$%^&*]/.test(value) || Boolean(quote) || /[:：=＝]/.test(sign) || value.length > 11
        : value.length >= 10 && /\d/.test(value)),
  },
];
