import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { evaluate, namesIn, truthOf } from "../../src/odoo/python-expression.ts";
import { parseLiteral } from "../../src/odoo/python-literal.ts";

const RUNS = { seed: 20270103, numRuns: 500 };

const ORDER = {
  id: 12,
  state: "sale",
  partner_id: 7,
  user_id: false,
  company_id: 1,
  tag_ids: [3, 4],
  line_ids: [],
  amount: 2.5,
  date: "2027-01-31",
  notes: "",
  index: 0,
  parent: { state: "draft" },
  context: { lang: "fr_FR", quiet: false },
};

describe("evaluate", () => {
  it.each<[string, unknown]>([
    ["state not in ('draft', 'sent') or not id", true],
    ["\n  state == 'sale'\n  and not(user_id)\n", true],
    ["user_id or partner_id", 7],
    ["partner_id and line_ids", []],
    ["notes or index or None", null],
    ["True or False and False", true],
    ["not state == 'draft'", true],
    ["[not [], not {}, not '', not 0.0, not [0], not '0']", [true, true, true, true, false, false]],
    ["[0 < amount <= 2.5, 3 > 2 > 2, 1 < 2 == 2, state <> 'sale']", [true, false, true, false]],
    ["'2027-01-01' <= date < '2027-02-01'", true],
    ["[user_id == 0, True == 1, user_id == None, line_ids == False, '1' == 1]", [true, true, false, false, false]],
    ["[tag_ids == [3, 4], tag_ids == [4, 3], {'a': 1, 'b': []} == {'b': [], 'a': True}]", [true, false, true]],
    ["[user_id is False, index is False, user_id is  not None]", [true, false, true]],
    ["[3 in tag_ids, 'al' in state, 'lang' in context, state not\nin ('sale',)]", [true, true, true, false]],
    ["'a' if user_id else 'b' if partner_id else 'c'", "b"],
    ["[5 -2 - 1, -amount, - -1, -index, 1 + 2 * 3, 7 / 2, True + 1]", [2, -2.5, 1, 0, 7, 3.5, 2]],
    ["['default_' + state, tag_ids + [False]]", ["default_sale", [3, 4, false]]],
    ["[tag_ids[0], tag_ids[-1], context['lang'], {7: 'a'}[partner_id], '😀b'[1]]", [3, 4, "fr_FR", "a", "b"]],
    ["parent.state != 'draft'", false],
    ["[context.get('quiet', 1), context.get('x', 1), context.get('x'), context.get(user_id, 2)]", [false, 1, null, 2]],
    ["[len(tag_ids), len('😀'), len(context), bool(line_ids), bool(state)]", [2, 1, 2, false, true]],
    ["{'default_partner_id': partner_id, 'x': context.get('y', False),}", { default_partner_id: 7, x: false }],
    [
      "(company_id and ['|', ('company_id', '=', False), ('company_id', 'parent_of', [company_id])] or []) + ([('a', '=', 1)])",
      ["|", ["company_id", "=", false], ["company_id", "parent_of", [1]], ["a", "=", 1]],
    ],
  ])("computes %j as Python does", (expression, expected) => {
    expect(evaluate(expression, ORDER)).toStrictEqual(expected);
  });

  it.each<[string, unknown]>([
    ["tag_ids.length > 1", true],
    ["'zpl' not in user_id", true],
    ["user_id in ('draft')", false],
    ["true and not false", true],
    ["tag_ids == (3, 4)", true],
  ])("goes beyond Python for %j", (expression, expected) => {
    expect(evaluate(expression, ORDER)).toBe(expected);
  });

  it.each<[string, unknown]>([
    ["missing or True", true],
    ["missing and False", false],
    ["missing or False", undefined],
    ["missing and True", undefined],
    ["partner_id or missing", 7],
    ["user_id and 1 / 0", false],
    ["missing or partner_id", undefined],
    ["not (missing or partner_id)", false],
    ["missing and [] or 'fallback'", "fallback"],
    ["missing and [1] or [2]", undefined],
    ["(missing or 5) == 5", undefined],
    ["1 if id else missing", 1],
    ["1 if missing else 2", undefined],
    ["[7 in [missing, 7], 8 in [missing, 7], missing in []]", [true, undefined, false]],
    ["[[missing, 1] == [0, 2], [missing] == [missing], missing < 2 < 1]", [false, undefined, false]],
    [
      "[context.get('lang', missing), context.get('x', missing), context.get(missing)]",
      ["fr_FR", undefined, undefined],
    ],
    ["[('a', '=', missing or 1)] + [id]", [["a", "=", undefined], 12]],
    ["{'a': missing or 1, 'b': id}", { a: undefined, b: 12 }],
    ["{'a': missing}.get('a', 1)", undefined],
    ["{missing: 1, 'b': id}", undefined],
    ["[(context_today() - relativedelta(days=1)).strftime('%Y'), '%s' % id, id]", [undefined, undefined, 12]],
  ])("knows what it can of %j", (expression, expected) => {
    expect(evaluate(expression, ORDER)).toStrictEqual(expected);
  });

  // biome-ignore format: one family a line
  it.each([
    "", "id ==", "id id", "id = 1", "(id", "'open", "id if id", "id or or", "id.", "tag_ids[0", "{'a'}",
    "[x for x in tag_ids]", "lambda: 1", "tag_ids[1:]", "2 ** 3", "7 // 2", "state.upper()", "id is 12",
    "1 / 0", "state + 1", "user_id < date", "1 in id", "tag_ids[2]", "tag_ids[0.5]", "context['x']", "parent.x",
    "len(id)", "len()", "bool(x=1)", "context.get()", "context.get('x', default=1)", "9007199254740991 + 2",
  ])("has no value for %j", (expression) => {
    expect(evaluate(expression, ORDER)).toBeUndefined();
  });

  it.each(["constructor", "__proto__", "toString"])("does not reach %s through a prototype", (key) => {
    const ways = [key, `${key}()`, `parent.${key}`, `parent['${key}']`, `tag_ids.${key}`, `state['${key}']`];
    for (const expression of ways) expect(evaluate(expression, ORDER)).toBeUndefined();
    expect(evaluate(`['${key}' in context, context.get('${key}')]`, ORDER)).toEqual([false, null]);
    expect(JSON.stringify(evaluate(`{'${key}': {'a': 1}}`, {}))).toBe(`{"${key}":{"a":1}}`);
  });

  it.each([
    ["(", ")"],
    ["bool(", ")"],
    ["[0][", "]"],
    ["not ", ""],
    ["-", ""],
    ["0 if 0 else ", ""],
  ])("bounds the depth of %j", (before, after) => {
    const nest = (depth: number) => `${before.repeat(depth)}0${after.repeat(depth)}`;
    expect(evaluate(nest(30), {})).toBeDefined();
    expect(evaluate(nest(40), {})).toBeUndefined();
  });

  it("does not count a long chain as depth", () => {
    expect(evaluate(`${"0 or ".repeat(20_000)}7`, {})).toBe(7);
  });
});

describe("truthOf", () => {
  it("knows a truth where the value is unknown", () => {
    expect(truthOf("missing or partner_id", ORDER)).toBe(true);
    expect(truthOf("missing and line_ids", ORDER)).toBe(false);
    expect(truthOf("missing and partner_id", ORDER)).toBeUndefined();
  });
});

describe("namesIn", () => {
  it.each<[string, string[]]>([
    ["state == 'id' or not id or state", ["state", "id"]],
    ["True or (a if b else c)", ["a", "b", "c"]],
    ["notes in order_ids and is_late or index", ["notes", "order_ids", "is_late", "index"]],
    ["parent.state and len(line_ids) and context.get('x', uid)", ["parent", "line_ids", "context", "uid"]],
    ["{key: relativedelta(days=delay)}", ["key", "delay"]],
    ["state ==", []],
  ])("finds those of %j", (expression, expected) => {
    expect(namesIn(expression)).toEqual(expected);
  });
});

describe("for any expression", () => {
  const value = fc.constantFrom<unknown>(0, 1, 2.5, true, false, null, "", "a", [], [1], {}, { a: 0 });
  const names = fc.record({ a: value, b: value, c: value });
  const expressions = (operators: string[]) =>
    fc.letrec<{ any: string }>((tie) => ({
      any: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom("a", "b", "c", "1", "''", "[]", "True", "False", "None"),
        fc.tuple(tie("any"), fc.constantFrom(...operators), tie("any")).map((parts) => `(${parts.join(" ")})`),
        tie("any").map((operand) => `(not ${operand})`),
        fc.tuple(tie("any"), tie("any"), tie("any")).map(([x, y, z]) => `(${x} if ${y} else ${z})`),
      ),
    })).any;
  const expression = expressions(["and", "or", "==", "<", "in", "+", "-"]);

  it("needs no name beyond those of namesIn", async () => {
    await fc.assert(
      fc.property(expression, names, (text, all) => {
        const listed = Object.entries(all).filter(([name]) => namesIn(text).includes(name));
        expect(evaluate(text, Object.fromEntries(listed))).toStrictEqual(evaluate(text, all));
      }),
      RUNS,
    );
  });

  it("gives no verdict that a missing name could overturn", async () => {
    await fc.assert(
      fc.property(expressions(["and", "or"]), names, (text, all) => {
        expect([undefined, truthOf(text, all)]).toContain(truthOf(text, { a: all.a, b: all.b }));
      }),
      RUNS,
    );
  });

  it("obeys De Morgan's law, with unknowns too", async () => {
    await fc.assert(
      fc.property(expression, expression, value, (x, y, a) => {
        expect(evaluate(`not (${x} and ${y})`, { a })).toBe(evaluate(`not ${x} or not ${y}`, { a }));
      }),
      RUNS,
    );
  });

  it("reads a literal as the literal parser does", async () => {
    const literal = fc.letrec((tie) => ({
      any: fc.oneof(
        { maxDepth: 3 },
        fc.oneof(fc.integer(), fc.boolean(), fc.string({ unit: "binary" })),
        fc.array(tie("any")),
        fc.dictionary(fc.string(), tie("any")),
      ),
    })).any;
    await fc.assert(
      fc.property(literal, (item) => {
        expect(evaluate(JSON.stringify(item), {})).toEqual(parseLiteral(JSON.stringify(item)));
      }),
      RUNS,
    );
  });

  it("returns only JSON, however the text is damaged", async () => {
    await fc.assert(
      fc.property(expression, fc.nat(30), fc.string({ maxLength: 2 }), value, (text, at, noise, a) => {
        const result = evaluate(`[${text.slice(0, at)}${noise}${text.slice(at)}]`, { a });
        expect(() => structuredClone(result)).not.toThrow();
      }),
      RUNS,
    );
  });
});

it("gives up on a list that a chain of sums keeps growing", () => {
  expect(evaluate("a+a+a", { a: [1] })).toEqual([1, 1, 1]);
  expect(evaluate("a+a+a", { a: Array(4000).fill(1) })).toBeUndefined();
});
