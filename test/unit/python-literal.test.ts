import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseLiteral } from "../../src/odoo/python-literal.ts";

const RUNS = { seed: 20270102, numRuns: 300 };
const invalid = (message: unknown = expect.any(String)) =>
  expect.objectContaining({ kind: "invalid", message, fix: expect.stringMatching(/\w/) });

const losesDigits = (_key: string, value: unknown) =>
  Number.isInteger(value) && !Number.isSafeInteger(value) && !String(value).includes("e") ? 0 : value;
const json = fc
  .tuple(fc.jsonValue({ stringUnit: "binary", maxDepth: 4 }), fc.constantFrom("", "\t", "\r\n "))
  .map(([value, indent]) => JSON.stringify(value, losesDigits, indent));

describe("parseLiteral", () => {
  it.each<[string, unknown]>([
    ["[('tag_ids', 'in', [7])]", [["tag_ids", "in", [7]]]],
    ["[True, False, None, true, false, null,]", [true, false, null, true, false, null]],
    ["[(), (1), (1,), ((1, 2)), (1, 2,)]", [[], 1, [1], [1, 2], [1, 2]]],
    ["\n {'a': {}, \"b\" : [ ], 7: 100,}\n", { a: {}, b: [], 7: 100 }],
    ["[0, -0, -7, 1.5, -.5, 2., 1e3, 1E-2, 9007199254740991]", [0, -0, -7, 1.5, -0.5, 2, 1000, 0.01, 2 ** 53 - 1]],
    [`['', "", "it's", 'a "b"', u'é😀', 'True, (x)']`, ["", "", "it's", 'a "b"', "é😀", "True, (x)"]],
    [`['''a\n'b' ''', """"c" """, '''''']`, ["a\n'b' ", '"c" ', ""]],
    [String.raw`'\a\b\f\n\r\t\v\\\'\"'`, "\x07\b\f\n\r\t\v\\'\""],
    [String.raw`'\0\101\x41\u00e9\U0001F600\ud83d\ude00'`, "\0AAé😀😀"],
    ["'a\\\nb'", "ab"],
    [String.raw`['100\%', '\/', "\/"]`, ["100\\%", "\\/", "/"]],
    [String.raw`[r'\n\x', R"\"", r'\\']`, ["\\n\\x", '\\"', "\\\\"]],
  ])("reads %s", (text, expected) => {
    expect(parseLiteral(text)).toEqual(expected);
  });

  it("looks names up among own keys only", () => {
    expect(parseLiteral("{'ids': [active_id], 'user': uid}", { active_id: 7, uid: 2 })).toEqual({ ids: [7], user: 2 });
    for (const text of ["uid", "constructor", "__proto__"]) expect(() => parseLiteral(text, {})).toThrow(invalid());
    for (const text of ["uid()", "uid.id", "uid[0]"]) expect(() => parseLiteral(text, { uid: 2 })).toThrow(invalid());
  });

  it("keeps __proto__ as a plain key", () => {
    expect(JSON.stringify(parseLiteral("{'__proto__': {'admin': True}}"))).toBe('{"__proto__":{"admin":true}}');
  });

  it.each([
    ["", "Expected a value but the text ends at character 1."],
    ["[1, 2", 'Expected "," or "]" but the text ends at character 6.'],
    ["['a", "Expected the closing ' but the text ends at character 4."],
    ["[1] [2]", 'Expected the end of the text but found "[" at character 5.'],
    ["[1 + 2]", 'Expected "," or "]" but found "+" at character 4.'],
    ["[context_today()]", 'Unknown name "context_today" at character 2.'],
    ["{'a': 1, \"a\": 2}", 'The key "a" is repeated at character 10.'],
    ["{[]: 1}", "A key is neither text nor a whole number at character 2."],
    ["[9007199254740993]", "A whole number of 2^53 or more would lose digits at character 2."],
    ["010", "A number starts with 0 at character 1."],
    ["'a\nb'", "A line ends inside quotes at character 3."],
    [String.raw`'C:\users'`, String.raw`Unreadable escape \u at character 4.`],
  ])("says where %j goes wrong", (text, message) => {
    expect(() => parseLiteral(text)).toThrow(invalid(message));
  });

  it.each([
    ...["[,]", "[1,,2]", "[1)", "1, 2", "{1, 2}", "{'a'}", "{a: 1}", "{7: 1, '7': 2}", "['a' 'b']", "[1] # note"],
    ...["-", "--1", "1e", "1.2.3", "0x10", "1L", "NaN", "TRUE", "-9007199254740992", "b'a'", "f'{a}'", "‘a’"],
    ...[String.raw`'\x4'`, String.raw`'\U00110000'`, String.raw`'\N{DASH}'`, String.raw`r'\'`, "'''a''"],
  ])("refuses %s", (text) => {
    expect(() => parseLiteral(text)).toThrow(invalid());
  });

  it("allows 32 levels of nesting and no more", () => {
    const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);
    expect(parseLiteral(nested(32))).toEqual(JSON.parse(nested(32)));
    for (const text of [nested(33), "(".repeat(100_000), "{".repeat(100_000)]) {
      expect(() => parseLiteral(text)).toThrow(invalid("Brackets are nested more than 32 deep at character 33."));
    }
  });

  it("reads a long text with many escapes", () => {
    const value = "a\n'\"".repeat(50_000);
    expect(parseLiteral(JSON.stringify(value)) === value).toBe(true);
  });

  it("agrees with JSON.parse", async () => {
    await fc.assert(
      fc.property(json, (text) => {
        expect(parseLiteral(text)).toEqual(JSON.parse(text));
      }),
      RUNS,
    );
  });

  it("refuses every cut-off list", async () => {
    await fc.assert(
      fc.property(json, (item) => {
        const text = `[${item}]`;
        for (let end = 0; end < text.length; end++) expect(() => parseLiteral(text.slice(0, end))).toThrow(invalid());
      }),
      { ...RUNS, numRuns: 40 },
    );
  });
});
