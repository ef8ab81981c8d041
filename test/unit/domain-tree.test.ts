import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Failure } from "../../src/failure.ts";
import { type Domain, EVERYTHING, leavesOf, NOTHING, parseDomain, toOdooDomain } from "../../src/odoo/domain/tree.ts";

const RUNS = { seed: 20270102, numRuns: 200 };
const A = ["a", "=", 1];
const B = ["b", "=", 2];
const C = ["c", "=", 3];
const TRUE = [1, "=", 1];
const FALSE = [0, "=", 1];
const a: Domain = { type: "condition", path: "a", operator: "=", value: 1 };
const b: Domain = { type: "condition", path: "b", operator: "=", value: 2 };
const c: Domain = { type: "condition", path: "c", operator: "=", value: 3 };

const times = <Item>(count: number, item: Item) => Array.from({ length: count }, () => item);

function failureOf(input: unknown): Failure | undefined {
  try {
    parseDomain(input);
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}

describe("parseDomain", () => {
  it.each<[unknown, Domain]>([
    [[], EVERYTHING],
    [[TRUE], EVERYTHING],
    [[FALSE], NOTHING],
    [["!", TRUE], NOTHING],
    [["!", "!", A], a],
    [["!", A], { type: "not", part: a }],
    [["&", A, B, C], { type: "and", parts: [a, b, c] }],
    [["|", A, "|", B, C], { type: "or", parts: [a, b, c] }],
    [[A, "|", B, C], { type: "and", parts: [a, { type: "or", parts: [b, c] }] }],
    [["|", TRUE, A], { type: "or", parts: [EVERYTHING, a] }],
    [[["line_ids", "not any", [A]]], { type: "any", path: "line_ids", negated: true, domain: a }],
    [[["line_ids", "any", []]], { type: "any", path: "line_ids", negated: false, domain: EVERYTHING }],
  ])("reads %j", (input, domain) => {
    expect(parseDomain(input)).toEqual(domain);
  });

  it.each<[unknown, unknown[]]>([
    ["[('tag_ids','in',[7])]", [["tag_ids", "in", [7]]]],
    [A, [A]],
    ["('a', '=', 1)", [A]],
    [["name", "=", "|"], [["name", "=", "|"]]],
    [["name", "=", "[1]"], [["name", "=", "[1]"]]],
    [["id", "in", []], [["id", "in", []]]],
    [["properties.3adf37f3", "=", null], [["properties.3adf37f3", "=", null]]],
    [[[A, B]], [A, B]],
    [[["|", A, B]], ["|", A, B]],
    [
      ["|", [A, B], C],
      ["|", "&", A, B, C],
    ],
    [
      [" | ", "('a','=',1)", ' ["b","=",2]'],
      ["|", A, B],
    ],
    [["x", "ANY", A], [["x", "any", [A]]]],
    [["x", "not_any", "[('a','=',1)]"], [["x", "not any", [A]]]],
  ])("takes %j for what it means", (input, list) => {
    expect(toOdooDomain(parseDomain(input))).toEqual(list);
  });

  it.each([
    ["==", "="],
    ["<>", "!="],
    ["not_in", "not in"],
    [" NOT  ILike ", "not ilike"],
    ["> =", ">="],
    ["child of", "child_of"],
    ["not = like", "not =like"],
  ])("reads the operator %j as %j", (written, operator) => {
    expect(parseDomain([["a", written, 1]])).toMatchObject({ operator });
  });

  it.each<[unknown, string, string]>([
    ["[('a','=',1)", 'domain cannot be read. Expected "," or "]" but the text ends at character 13.', "Send all"],
    [[A, "('b','=',"], "domain[1] cannot be read. Expected a value but the text ends at character 10.", "Send all"],
    [{ name: "Acme" }, "domain is an object, not a list.", "[field, operator, value]"],
    [[A, ["b", "="]], "domain[1] has 2 items, but a condition has 3.", "[field, operator, value]"],
    [[[...A, 2]], "domain[0] has 4 items, but a condition has 3.", "[field, operator, value]"],
    [["name = Acme", A], "domain has 2 items, but a condition has 3.", "[field, operator, value]"],
    [[A, "name = Acme"], "domain[1] is text, not a condition.", "[field, operator, value]"],
    [[A, "|", B], 'domain[1] is "|" with too few operands after it.', '["|",A,B]'],
    [[A, "OR", B], 'domain[1] is "OR", which domains do not use.', '["|",A,B]'],
    [["and", A, B], 'domain[0] is "and", which domains do not use.', '["|",A,B]'],
    [[["a", "contains", 1]], 'domain[0] has "contains" as its operator.', "ilike"],
    [[["Due Date", "=", 1]], 'domain[0] starts with "Due Date", which is not a field path.', "technical name"],
    [[["a", "=", { id: 1 }]], "domain[0][2] is an object, which is not a plain value.", "flat list"],
    [[["a", "in", [1, [2]]]], "domain[0][2][1] is a list, which is not a plain value.", "flat list"],
    [[["x", "any", [A, []]]], "domain[0][2][1] is an empty list.", "Remove it"],
  ])("refuses %j with the place and the fix", (input, message, fix) => {
    expect(failureOf(input)?.toJSON()).toEqual({ kind: "invalid", message, fix: expect.stringContaining(fix) });
  });

  it.each(
    [
      ...[undefined, null, true, false, 1, "", " ", "{}", "None", "[('user_id','=',uid)]", "('a','=',1),('b','=',2)"],
      ...[[[]], ["[]"], [null], [true], [1, 2, 3], ["!"], [A, "!"], ["&", A], ["|", [A, B]], [["|", A], B]],
      ...["any!", "not any!", "inselect", "=>", "constructor", "", null].map((operator) => [["a", operator, 1]]),
      ...["", "a.", ".a", "a..b", "1a", "a:sum", "a\n", 2, null].map((path) => [[path, "=", 1]]),
      ...[undefined, Number.NaN, [undefined], [{}]].map((value) => [["a", "=", value]]),
      ...[[7], 7, false, {}].map((value) => [["x", "any", value]]),
      [[1, "=", 0]],
      [[1, "!=", 1]],
    ].map((input) => [input]),
  )("refuses %j", (input) => {
    expect(failureOf(input)?.kind).toBe("invalid");
  });
});

describe("limits", () => {
  const tooLarge = (limit: number) => ({ kind: "too_large", message: expect.stringContaining(`than ${limit} `) });
  const nest = (depth: number, wrap: (inner: unknown[], level: number) => unknown[]) =>
    times(depth, 0).reduce((inner: unknown[], _, level) => wrap(inner, level), [A]);

  it("flattens long chains", () => {
    const flat = { type: "or", parts: times(501, a) };
    expect(parseDomain([...times(500, "|"), ...times(501, A)])).toEqual(flat);
    expect(parseDomain([...times(500, ["|", A]).flat(), A])).toEqual(flat);
    expect(parseDomain([...times(100_000, "!"), A])).toEqual(a);
  });

  it("counts conditions at every level", () => {
    expect(failureOf(times(1000, A))).toBeUndefined();
    expect(failureOf(times(1001, A))).toMatchObject(tooLarge(1000));
    expect(failureOf(times(2, ["x", "any", times(500, A)]))).toMatchObject(tooLarge(1000));
  });

  it("counts the values of a list", () => {
    expect(failureOf(["id", "in", times(10_000, 1)])).toBeUndefined();
    expect(failureOf(["id", "in", times(10_001, 1)])).toMatchObject(tooLarge(10_000));
  });

  it.each<[string, Parameters<typeof nest>[1]]>([
    ["any", (inner) => [["x", "any", inner]]],
    ["alternating connectives", (inner, level) => [level % 2 ? "|" : "&", B, ...inner]],
  ])("allows 32 levels of %s", (_, wrap) => {
    expect(failureOf(nest(32, wrap))).toBeUndefined();
    expect(failureOf(nest(33, wrap))).toMatchObject(tooLarge(32));
  });

  it("stops at endless wrapping", () => {
    expect(failureOf(nest(100_000, (inner) => [inner]))).toMatchObject(tooLarge(32));
  });
});

describe("toOdooDomain", () => {
  it.each<[Domain, unknown[]]>([
    [EVERYTHING, []],
    [NOTHING, [FALSE]],
    [{ type: "or", parts: [a] }, [A]],
    [{ type: "or", parts: [EVERYTHING, { type: "and", parts: [a, b] }] }, ["|", TRUE, "&", A, B]],
  ])("writes %j", (domain, list) => {
    expect(toOdooDomain(domain)).toEqual(list);
  });

  it("leaves no constant negated, which Odoo 14 rejects", () => {
    expect(toOdooDomain({ type: "not", part: NOTHING })).toEqual(["!", "!", TRUE]);
    expect(toOdooDomain(parseDomain(["!", "&", FALSE, A]))).toEqual(["!", "&", "!", TRUE, A]);
  });
});

it("leavesOf stays on one level", () => {
  expect(leavesOf(parseDomain(["|", A, "!", ["x", "any", [B]], FALSE, C]))).toEqual([
    a,
    { type: "any", path: "x", negated: false, domain: b },
    c,
  ]);
});

describe("properties", () => {
  const FIELDS = ["a", "b", "c.d", "e"];
  const scalar = fc.oneof(fc.constantFrom(null, true, false, "|", "[", "it's \\\n"), fc.string(), fc.integer());
  const condition = fc.tuple(
    fc.constantFrom(...FIELDS),
    fc.constantFrom("=", "!=", "not in", "=ilike", "child_of"),
    fc.oneof(scalar, fc.array(scalar, { maxLength: 3 })),
  );
  const { list } = fc.letrec<{ term: unknown[]; list: unknown[] }>((tie) => ({
    term: fc.oneof(
      { maxDepth: 4 },
      condition.map((leaf) => [leaf]),
      fc.constantFrom<unknown[]>([TRUE], [FALSE]),
      tie("term").map((term) => ["!", ...term]),
      {
        weight: 3,
        arbitrary: fc.tuple(fc.constantFrom("&", "|"), tie("term"), tie("term")).map((terms) => terms.flat()),
      },
      fc.tuple(fc.constant("x"), fc.constantFrom("any", "not any"), tie("list")).map((leaf) => [leaf]),
    ),
    list: fc.array(tie("term"), { maxLength: 3 }).map((terms) => terms.flat()),
  }));

  function python(value: unknown, depth = 0): string {
    if (typeof value === "string") return `'${value.replace(/['\\]/g, "\\$&").replaceAll("\n", "\\n")}'`;
    if (!Array.isArray(value)) return { true: "True", false: "False", null: "None" }[String(value)] ?? String(value);
    const items = value.map((item) => `${python(item, depth + 1)}, `).join("");
    return depth % 2 ? `(${items})` : `[${items}]`;
  }

  /** A record is a number whose bits say which fields' conditions hold. Its one related record is the next number. */
  function matches(items: unknown[], record: number): boolean {
    const stack: unknown[] = [];
    for (const item of items.toReversed()) {
      if (item === "!") stack.push(!stack.pop());
      else if (item === "&") stack.push(stack.splice(-2).every(Boolean));
      else if (item === "|") stack.push(stack.splice(-2).some(Boolean));
      else {
        const [path, operator, value] = item as [string | number, string, unknown[]];
        if (typeof path === "number") stack.push(path === 1);
        else if (operator.endsWith("any")) stack.push(matches(value, record + 1) === (operator === "any"));
        else stack.push((record >> FIELDS.indexOf(path)) & 1);
      }
    }
    return stack.every(Boolean);
  }
  const meaning = (items: unknown[]) => times(16, 0).map((_, record) => matches(items, record));

  /** Every way to lose one item of one condition, at any level. */
  function withItemDropped(items: unknown[]): unknown[][] {
    return items.flatMap((item, index) => {
      if (!Array.isArray(item)) return [];
      const damaged = item.map((_, dropped) => item.toSpliced(dropped, 1));
      if (item[1].endsWith("any")) damaged.push(...withItemDropped(item[2]).map((inner) => item.with(2, inner)));
      return damaged.map((leaf) => items.with(index, leaf));
    });
  }

  it("reads back what it prints, as a list, JSON or Python", async () => {
    await fc.assert(
      fc.property(list, (items) => {
        const domain = parseDomain(items);
        const printed = toOdooDomain(domain);
        for (const input of [printed, JSON.stringify(printed), python(printed)]) {
          expect(parseDomain(input)).toEqual(domain);
        }
      }),
      RUNS,
    );
  });

  it("keeps the meaning", async () => {
    await fc.assert(
      fc.property(list, (items) => {
        expect(meaning(toOdooDomain(parseDomain(items)))).toEqual(meaning(items));
      }),
      RUNS,
    );
  });

  it("refuses every cut-off text", async () => {
    await fc.assert(
      fc.property(list, fc.boolean(), (items, asJson) => {
        const text = asJson ? JSON.stringify(items) : python(items);
        return times(text.length, 0).every((_, end) => failureOf(text.slice(0, end))?.kind === "invalid");
      }),
      { ...RUNS, numRuns: 30 },
    );
  });

  it("refuses a condition that lost an item", async () => {
    await fc.assert(
      fc.property(list, (items) => withItemDropped(items).every((damaged) => failureOf(damaged)?.kind === "invalid")),
      RUNS,
    );
  });

  it("accepts connectives exactly when each has its operands", async () => {
    await fc.assert(
      fc.property(fc.array(fc.constantFrom<unknown>("&", "|", "!", A, B, TRUE), { maxLength: 9 }), (items) => {
        let operands = 0;
        const complete = items.toReversed().every((item) => {
          operands += Array.isArray(item) ? 1 : item === "!" ? 0 : -1;
          return operands > 0;
        });
        if (complete) expect(meaning(toOdooDomain(parseDomain(items)))).toEqual(meaning(items));
        else expect(failureOf(items)?.message).toContain("too few operands");
      }),
      { ...RUNS, numRuns: 1000 },
    );
  });
});
