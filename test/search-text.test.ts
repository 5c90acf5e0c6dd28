import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { parseQuery } from "../src/search/query.ts";
import { analyse, fuse, rank } from "../src/search/rank.ts";
import { snippetOf } from "../src/search/snippet.ts";
import { scan, termsOf } from "../src/search/tokens.ts";

const PIECES = [..."aZ9_-./ \n\"'*認証のガｶﾞﾟー𠮷인ᄋＡ１½éİßﷺ😀กั\u0301\u3099\0", "getUser", "running", "4be1c07aa"];
const anyText = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 400, size: "max" }),
);

const evenly = (query: string) => new Map(termsOf(query).map((term) => [term, 1]));

function highlighted(text: string, query: string) {
  const { snippet, matches } = snippetOf(text, 0, evenly(query));
  return matches.map(([start, end]) => snippet.slice(start, end));
}

describe("the tokeniser", () => {
  test.each([
    ["migrating", "The migrations are slow"],
    ["build broke", "It built, then was broken"],
    ["user name", "call getUserName()"],
    ["get_user_name", "call getUserName()"],
    ["getusername", "call getUserName()"],
    ["server", "class HTTPServer"],
    ["url", "three URLs"],
    ["ops.rs", "crates/store/src/ops.rs:12"],
    ["limit", "the rate-limit header"],
    ["node 18", "FROM node18"],
    ["4be1c07", "commit 4be1c07d2f5e8a9b0c1d2e3f4a5b6c7d8e9f0a1b"],
    ["api 18", "ＡＰＩ　１８"],
    ["ガイド", "ｶﾞｲﾄﾞを読む"],
    ["ガイド", "ガイド".normalize("NFD")],
    ["인증", "사용자 인증을 추가".normalize("NFD")],
    ["cafe", "CAFÉ"],
    ["ошибка", "ОШИБКА сборки"],
    ["猫", "黒猫が好き"],
    ["ภาษา", "เรียนภาษาไทย"],
  ])("every term of %p is in %p", (query, text) => {
    expect(termsOf(query)).not.toBeEmpty();
    expect(termsOf(text)).toEqual(expect.arrayContaining(termsOf(query)));
  });

  test("any text gives short terms of letters and digits, each traced to a part of the text", async () => {
    const holds = (text: string) =>
      scan(text, (term, start, end) => {
        expect(term).toMatch(/^[\p{L}\p{M}\p{N}]{1,40}$/u);
        expect(0 <= start && start < end && end <= text.length).toBe(true);
      });
    await fc.assert(fc.property(anyText, holds));
  });

  test("a text has the same terms whatever stands around it", async () => {
    const holds = (before: string, text: string) =>
      expect(termsOf(`${before} ${text}`)).toEqual([...termsOf(before), ...termsOf(text)]);
    await fc.assert(fc.property(anyText, anyText, holds));
  });

  test("a text used as a query asks only for terms that it has", async () => {
    const holds = (text: string) =>
      expect(termsOf(text)).toEqual(expect.arrayContaining(parseQuery(text).map(({ term }) => term)));
    await fc.assert(fc.property(anyText, holds));
  });
});

describe("ranking", () => {
  const order = (query: string, ...documents: [title: string, text: string][]) =>
    rank(
      documents.map(([title, text], at) => ({ at, terms: analyse(title, text) })),
      evenly(query),
    ).map(({ at }) => at);
  const filler = "lorem ipsum dolor ".repeat(20);

  test("words that stand together beat the same words far apart", () => {
    expect(order("token refresh", ["", `token ${filler} refresh`], ["", `token refresh ${filler}`])).toEqual([1, 0]);
  });

  test("a word in the title beats the same word in the text", () => {
    expect(order("cache", ["Other", "cache notes"], ["Cache", "other notes cache"])).toEqual([1, 0]);
  });

  test("fusion prefers what two lists agree on", () => {
    const list = (ids: string) => [...ids].map((id) => ({ id }));
    expect(fuse([list("abc"), list("dbe")])).toEqual(list("badce"));
  });
});

describe("a snippet", () => {
  test("marks the words as they were written", () => {
    expect(highlighted("We migrated ＡＰＩ keys。認証は後で", "migration api 認証")).toEqual([
      "migrated",
      "ＡＰＩ",
      "認証",
    ]);
  });

  test("comes from where the words stand together", () => {
    const filler = "lorem ipsum ".repeat(100);
    const { snippet } = snippetOf(`token ${filler} the token is revoked ${filler}`, 0, evenly("revoke token"));
    expect(snippet).toMatch(/^…(lorem|ipsum) .* the token is revoked .*(lorem|ipsum)…$/);
  });

  test("is short, whole characters on one line, with its matches in order inside it", async () => {
    const holds = (text: string, query: string) => {
      const { snippet, matches } = snippetOf(text, 0, evenly(query));
      expect(snippet.length <= 225 && snippet.isWellFormed() && !snippet.includes("\n")).toBe(true);
      const edges = [-1, ...matches.flat(), snippet.length + 1];
      expect(edges).toEqual([...new Set(edges)].sort((a, b) => a - b));
    };
    await fc.assert(fc.property(anyText, anyText, holds));
  });
});
