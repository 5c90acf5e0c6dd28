// What people and agents say and see, from templates. `{name}` is filled with a word of that kind.
import type { Dice } from "./dice.ts";

const words = (list: string): string[] => list.trim().split(/\s+/);

const THINGS = words(`user token session order cache request invoice config schema queue payment route account query
  upload webhook report index cursor worker tenant locale refund coupon address password avatar comment thread export
  filter folder gateway header image ledger metric notice option policy quota receipt role search shipment socket
  storage stream ticket timer topic vendor wallet widget archive badge banner basket batch booking budget bundle
  calendar campaign catalog channel chart checkout cluster column contact contract currency dashboard device digest
  discount domain draft editor email feature feed form graph group history inbox inventory invite label layout license
  listing lock member menu message migration module network offer partner permission plan plugin preview price profile
  rating region release reminder replica review schedule secret segment setting signature snapshot supplier tax
  template theme timeline toolbar transfer trial trigger usage variant version warehouse workflow workspace`);
const DEEDS = words(`get update create parse validate load render delete send build fetch retry merge sort refresh
  encode resolve format revoke schedule apply cancel publish restore split verify watch flush rotate migrate`);
const PARTS = words("service handler store model view client parser router helper guard adapter job");
const TOOLS = words("Redis PostgreSQL Zod Vitest Docker React Kafka Prisma DynamoDB Cognito Stripe Vite pnpm GraphQL");
const JAPANESE_THINGS =
  words(`ユーザー 認証 注文 在庫 請求書 設定 検索 決済 通知 権限 履歴 画面 一覧 配送 予約 商品 顧客 集計
  キャッシュ トークン セッション ログ 入力 契約 売上 承認 返金 住所 会員 倉庫 棚卸し 見積 帳票 税率 通貨 監査 同期 添付 下書き 招待`);
const JAPANESE_DEEDS = words("更新 追加 削除 検証 取得 保存 表示 変換 送信 分割 統合 移行 復元 計算");

const TEMPLATES = {
  en: {
    request: [
      "Add a way to {deed} the {thing} {thing} from the {thing} page. It should work for every {thing}.",
      "The {thing} {part} fails when the {thing} is empty. Find out why and fix it in {path}.",
      "Refactor {function} so that we can {deed} a {thing} without a {thing}. Keep the public API as it is.",
      "Now also {deed} the {thing} when a {thing} expires, and add a test for it.",
      "That's not quite it: the {thing} is still stale after we {deed} it. Don't touch the {thing} {part} for now.",
    ],
    rule: ["Never {deed} a {thing} outside the {part}.", "In this project we always use {tool} for the {thing}."],
    decision: ["I went with {tool} for the {thing}, because the {thing} {part} has to survive a restart."],
    remark: [
      "Let me look at how {function} handles the {thing}.",
      "The cause is that `{function}` runs before the {thing} is loaded, so the {thing} {part} sees an old {thing}.",
      "Now I'll {deed} the {thing} in `{path}` and run the tests again.",
      "The {thing} {part} keeps its own copy of the {thing}, so I also need to {deed} that.",
    ],
    answer: [
      "I changed `{function}` to {deed} the {thing} before the {thing} is written.",
      "- `{path}`: the {thing} {part} now checks each {thing} and reports the first that is invalid.",
      "The tests for the {thing} pass, including {number} new cases for an empty {thing}.",
      "The {thing} {part} still has to {deed} the {thing}; that is the next step.",
    ],
  },
  ja: {
    request: [
      "{物}の{物}を{動}する機能を追加してください。{物}が空の場合も考慮してください。",
      "{path} で{物}の{動}に失敗します。原因を調べて直してください。",
      "次に、{物}を{動}したときに{物}も{動}するようにして、テストも書いてください。",
    ],
    rule: ["このプロジェクトでは{物}に必ず{tool}を使ってください。"],
    decision: ["{物}には{tool}を使うことにしました。再起動後も{物}が必要になるためです。"],
    remark: [
      "まず `{function}` が{物}をどう{動}しているか確認します。",
      "原因は、{物}の{動}より先に{物}が{動}されていることでした。",
    ],
    answer: [
      "`{function}` で{物}を{動}してから{物}を{動}するように変更しました。",
      "- `{path}`: {物}の{動}で{物}を検証します。",
      "残りの作業は、{物}の{動}とそのテストです。",
    ],
  },
};

export type Language = keyof typeof TEMPLATES;

const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

export const SOURCE_FILES = THINGS.slice(0, 30).flatMap((thing) => PARTS.map((part) => `src/${thing}/${part}.ts`));

const FILLERS: Record<string, (dice: Dice) => string> = {
  thing: (dice) => dice.favour(THINGS),
  deed: (dice) => dice.favour(DEEDS),
  part: (dice) => dice.favour(PARTS),
  tool: (dice) => dice.favour(TOOLS),
  path: (dice) => dice.pick(SOURCE_FILES),
  function: (dice) => dice.favour(DEEDS) + capital(dice.favour(THINGS)) + capital(dice.pick(THINGS)),
  number: (dice) => String(dice.between(2, 400)),
  hash: (dice) => dice.hex(7),
  物: (dice) => dice.favour(JAPANESE_THINGS),
  動: (dice) => dice.favour(JAPANESE_DEEDS),
};

export const fill = (dice: Dice, template: string): string =>
  template.replace(/\{(\p{L}+)\}/gu, (whole, kind: string) => FILLERS[kind]?.(dice) ?? whole);

export const lines = (dice: Dice, least: number, most: number, ...templates: string[]): string =>
  dice.several(least, most, () => fill(dice, dice.pick(templates))).join("\n");

export const say = (dice: Dice, language: Language, kind: keyof typeof TEMPLATES.en, least = 1, most = least): string =>
  lines(dice, least, most, ...TEMPLATES[language][kind]);

export const code = (dice: Dice, count: number): string =>
  lines(
    dice,
    count,
    count,
    "export async function {function}({thing}: Input) {",
    '  const {thing} = await {function}({thing}.id, "{thing}");',
    "  if (!{thing}) return {function}({number});",
    "  // We {deed} the {thing} first.",
    "}",
  );

/** What someone might search for. */
export const question = (dice: Dice): string =>
  fill(
    dice,
    dice.pick([
      "why did we choose {tool} for the {thing}",
      "{function}",
      "{thing} {part} fails",
      "{path}",
      "{物}の{動}",
    ]),
  );
