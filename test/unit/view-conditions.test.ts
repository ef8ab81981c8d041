import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { fieldsIn, holds, type ViewCondition } from "../../src/odoo/conditions.ts";

const RUNS = { seed: 20270104, numRuns: 500 };

const LINE = {
  state: "sale",
  name: "Desk Lamp",
  user_id: false,
  note: null,
  count: 0,
  quantity: 2,
  tag_ids: [3, 4],
  tax_ids: [],
  parent: { state: "draft" },
};
const YES = ["state", "=", "sale"];
const NO = ["state", "!=", "sale"];
const UNKNOWN = ["missing", "=", 1];

describe("holds", () => {
  it.each<[ViewCondition, boolean | undefined]>([
    [true, true],
    [false, false],
    ["1", true],
    ["False", false],
    [" ", false],
    ["tag_ids", true],
    ["tax_ids or parent.state != 'draft'", false],
    ["missing or quantity", true],
    ["missing", undefined],
    ["state ==", undefined],
  ])("judges %j", (condition, expected) => {
    expect(holds(condition, LINE)).toBe(expected);
  });

  it.each<[string, string, unknown, boolean | undefined]>([
    ["state", "==", "sale", true],
    ["user_id", "=", false, true],
    ["note", "=", false, true],
    ["user_id", "=", null, false],
    ["count", "=", false, false],
    ["tax_ids", "=", [], true],
    ["tax_ids", "=", false, false],
    ["tag_ids", "!=", [], true],
    ["tag_ids", "=", 3, false],
    ["state", "in", ["draft", "sale"], true],
    ["state", "in", "sale", true],
    ["state", "in", "wholesale", false],
    ["tag_ids", "in", [4, 9], true],
    ["tag_ids", "not in", 3, false],
    ["tax_ids", "not in", [null, false], true],
    ["quantity", ">", "1", true],
    ["quantity", ">=", 2, true],
    ["quantity", "<", 2, false],
    ["tax_ids", "<=", 0, true],
    ["tag_ids", "<=", 0, false],
    ["name", "like", "lamp", true],
    ["name", "ilike", "lamp", false],
    ["name", "=like", "esk%la", true],
    ["name", "=ilike", "lamp%desk", false],
    ["user_id", "like", "a", undefined],
    ["parent.state", "=", "draft", true],
    ["parent.missing", "=", false, undefined],
    ["user_id.name", "=", false, undefined],
    ["constructor", "!=", false, undefined],
    ["user_id", "child_of", 1, undefined],
    ["tag_ids", "any", [], undefined],
  ])("judges the modifier (%s, %s, %j)", (field, operator, value, expected) => {
    expect(holds([[field, operator, value]], LINE)).toBe(expected);
  });

  it.each<[unknown[], boolean | undefined]>([
    [[], true],
    [[[0, "=", 1]], false],
    [[YES, "|", NO, "!", NO], true],
    [["|", UNKNOWN, YES], true],
    [["|", UNKNOWN, NO], undefined],
    [[UNKNOWN, NO], false],
    [[UNKNOWN, YES], undefined],
    [["!", UNKNOWN], undefined],
    [["|", YES], undefined],
    [[["state", "="]], undefined],
  ])("combines %j", (domain, expected) => {
    expect(holds(domain, LINE)).toBe(expected);
  });

  it("judges a domain as it does the same expression, with fields missing too", async () => {
    type Pair = { domain: unknown[]; text: string };
    const number = fc.nat(2);
    const { pair } = fc.letrec<{ pair: Pair }>((tie) => ({
      pair: fc.oneof(
        { maxDepth: 4 },
        fc
          .tuple(fc.constantFrom("a", "b", "c"), fc.constantFrom("==", "!=", "<", ">="), number)
          .map((leaf) => ({ domain: [leaf], text: leaf.join(" ") })),
        tie("pair").map(({ domain, text }) => ({ domain: ["!", ...domain], text: `not (${text})` })),
        fc.tuple(fc.boolean(), tie("pair"), tie("pair")).map(([both, x, y]) => ({
          domain: [both ? "&" : "|", ...x.domain, ...y.domain],
          text: `(${x.text}) ${both ? "and" : "or"} (${y.text})`,
        })),
      ),
    }));
    const records = fc.record({ a: number, b: number, c: number }, { requiredKeys: [] });
    await fc.assert(
      fc.property(pair, records, ({ domain, text }, record) => {
        expect(holds(domain, record)).toBe(holds(text, record));
        expect(fieldsIn(domain)).toEqual(fieldsIn(text));
      }),
      RUNS,
    );
  });
});

describe("fieldsIn", () => {
  it.each<[ViewCondition, string[]]>([
    [true, []],
    ["state == 'sale' or parent.state", ["state", "parent"]],
    [
      ["|", YES, "!", NO, ["parent.state", "=", "draft"], [1, "=", 1]],
      ["state", "parent"],
    ],
    [["|", YES], []],
  ])("lists those of %j", (condition, expected) => {
    expect(fieldsIn(condition)).toEqual(expected);
  });
});
