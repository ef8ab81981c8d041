import * as fc from "fast-check";
import { afterAll, beforeAll, expect, it } from "vitest";
import { addCustomModel, customField, idsOf, plain, sorted, useReaders } from "./support/reading.ts";
import { onEachOdoo, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

const LOCAL = "(x_moment AT TIME ZONE 'UTC' AT TIME ZONE 'America/Los_Angeles')";
const country = (code) => `(SELECT id FROM res_country WHERE code = '${code}')`;
const visited = (condition) =>
  `EXISTS (SELECT FROM @_rel JOIN res_country c ON c.id = country WHERE record = t.id AND ${condition})`;
const child = (condition) => `EXISTS (SELECT FROM @ c WHERE c.x_parent_id = t.id AND c.x_active AND ${condition})`;
const parent = (condition) => `EXISTS (SELECT FROM @ c WHERE c.id = t.x_parent_id AND ${condition})`;

/** Around both of 2026's clock changes in Los Angeles, and the turn of a month, a quarter and an ISO year. In UTC. */
const MOMENTS = `2026-03-08 07:59:59,2026-03-08 08:00:00,2026-03-09 06:59:59,2026-03-09 07:00:00,2026-04-01 06:59:59,
  2026-04-01 07:00:00,2026-11-01 06:59:59,2026-11-01 07:00:00,2026-11-01 08:30:00,2026-11-01 09:30:00,
  2026-11-02 07:59:59,2026-11-02 08:00:00,2027-01-01 07:59:59,2027-01-01 08:00:00,2027-01-04 07:59:59,
  2027-01-04 08:00:00`.split(/,\s*/);

// biome-ignore format: a condition and the SQL that it means
const CONDITIONS = [
  [["x_count", "=", 0], "coalesce(x_count, 0) = 0"],
  [["x_count", "=", false], "coalesce(x_count, 0) = 0"],
  [["x_count", "!=", "2"], "coalesce(x_count, 0) != 2"],
  [["x_count", "in", [0, 2]], "coalesce(x_count, 0) IN (0, 2)"],
  [["x_count", "not in", [2, 7]], "coalesce(x_count, 0) NOT IN (2, 7)"],
  [["x_count", "<", 3], "coalesce(x_count, 0) < 3"],
  [["x_amount", ">=", 0], "coalesce(x_amount, 0) >= 0"],
  [["x_amount", ">", 1.5], "x_amount > 1.5"],
  [["x_note", "=", false], "coalesce(x_note, '') = ''"],
  [["x_note", "!=", ""], "x_note != ''"],
  [["x_note", "not in", ["Apple", "pear"]], "coalesce(x_note, '') NOT IN ('Apple', 'pear')"],
  [["x_note", "ilike", "APP"], "x_note ILIKE '%app%'"],
  [["x_note", "=like", "p%"], "x_note LIKE 'p%'"],
  [["x_flag", "=", "false"], "x_flag IS NOT TRUE"],
  [["x_kind", "=", "Big one"], "x_kind = 'big'"],
  [["x_kind", "not in", ["big", false]], "x_kind = 'small'"],
  [["x_kind", "ilike", "sma"], "x_kind = 'small'"],
  [["x_kind", "=like", "s%l"], "x_kind = 'small'"],
  [["x_day", "=", "2026-03"], "to_char(x_day, 'YYYY-MM') = '2026-03'"],
  [["x_day", "<=", "2026-03-31T23:30:00-07:00"], "x_day <= '2026-03-31'"],
  [["x_day", "=", null], "x_day IS NULL"],
  [["x_moment", "=", "2026-03-08"], `${LOCAL}::date = '2026-03-08'`],
  [["x_moment", "=", "2026-11-01"], `${LOCAL}::date = '2026-11-01'`],
  [["x_moment", "<=", "2026-11-01"], `${LOCAL}::date <= '2026-11-01'`],
  [["x_moment", ">", "2026-Q1"], `${LOCAL} >= '2026-04-01'`],
  [["x_moment", "in", ["2026-03", "2027"]], `to_char(${LOCAL}, 'YYYY-MM') IN ('2026-03', '2027-01')`],
  [["x_moment", "=", "2026-W53"], `to_char(${LOCAL}, 'IYYY-IW') = '2026-53'`],
  [["x_moment", ">=", "2026-03-09 00:00"], `${LOCAL} >= '2026-03-09'`],
  [["x_moment", "=", "2026-11-01T01:30:00-08:00"], "x_moment = '2026-11-01 09:30'"],
  [["x_country_id", "=", "France"], `x_country_id = ${country("FR")}`],
  [["x_country_id", "in", ["BE", false]], `x_country_id IS NULL OR x_country_id = ${country("BE")}`],
  [["x_country_id", "ilike", "franc"], `x_country_id = ${country("FR")}`],
  [["x_country_id.code", "!=", "FR"], `x_country_id != ${country("FR")}`],
  [["x_country_id", "not any", [["code", "=", "FR"]]], `x_country_id IS DISTINCT FROM ${country("FR")}`],
  [["x_visited_ids", "=", []], `NOT ${visited("true")}`],
  [["x_visited_ids", "in", ["FR"]], visited("code = 'FR'")],
  [["x_visited_ids", "!=", "Belgium"], `NOT ${visited("code = 'BE'")}`],
  [["x_visited_ids", "ilike", "belg"], visited("code = 'BE'")],
  [["x_visited_ids.code", "!=", "FR"], visited("code != 'FR'")],
  [["x_visited_ids", "any", [["code", "=", "XX"]]], "false"],
  [["x_child_ids", "in", [1, 20]], child("c.id = 20")],
  [["x_child_ids", "ilike", "Sample 1"], child("c.x_name LIKE 'Sample 1%'")],
  [["x_parent_id", "!=", false], "x_parent_id IS NOT NULL"],
  [["x_child_ids.x_count", "=", 2], child("c.x_count = 2")],
  [["x_child_ids.x_moment", "=", "2026-11"], child(`to_char(${LOCAL}, 'YYYY-MM') = '2026-11'`)],
  [["x_child_ids", "any", [["x_count", ">", 0], ["x_flag", "=", true]]], child("c.x_count > 0 AND c.x_flag")],
  [["x_child_ids", "not any", ["!", ["x_kind", "=", "big"]]], `NOT ${child("c.x_kind IS DISTINCT FROM 'big'")}`],
  [["x_parent_id.x_flag", "=", false], parent("c.x_flag IS NOT TRUE")],
  [["x_parent_id.x_country_id.code", "=", "FR"], parent(`c.x_country_id = ${country("FR")}`)],
];

const negation = ([domain, sql]) => [["!", ...domain], `(${sql}) IS NOT TRUE`];
const joined = (sign, word) => (pair) => [
  [sign, ...pair.flatMap(([domain]) => domain)],
  pair.map(([, sql]) => `(${sql})`).join(word),
];
const { filter: filters } = fc.letrec((tie) => ({
  filter: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...CONDITIONS).map(([condition, sql]) => [[condition], sql]),
    tie("filter").map(negation),
    fc.tuple(tie("filter"), tie("filter")).map(joined("&", " AND ")),
    fc.tuple(tie("filter"), tie("filter")).map(joined("|", " OR ")),
  ),
}));

onEachOdoo("a custom model, read by a salesperson in Los Angeles", (odoo) => {
  const team = useReaders(gateway, odoo);
  let custom: Awaited<ReturnType<typeof addCustomModel>>;
  const sql = (query) => plain(odoo.sql(query.replaceAll("@", custom.model)));
  const search = (args) => team.sales.ok("odoo_search_read", { model: custom.model, fields: ["x_name"], ...args });
  const group = (args) => team.sales.ok("odoo_read_group", { model: custom.model, ...args });

  async function expectSame([domain, where], archived = false) {
    const found = await search({ domain, archived, order: "id", limit: 100 });
    const expected = sql(`SELECT id FROM @ t WHERE (x_active OR ${archived}) AND (${where}) ORDER BY id`).flat();
    expect(idsOf(found), JSON.stringify(domain)).toEqual(expected);
    expect(found.total).toBe(expected.length);
  }

  beforeAll(async () => {
    const types = { count: "integer", amount: "float", note: "char", flag: "boolean", active: "boolean" };
    custom = await addCustomModel(odoo, "Samples", (model) => [
      ...Object.entries({ ...types, day: "date", moment: "datetime" }).map(([name, type]) =>
        customField(`x_${name}`, type),
      ),
      customField("x_kind", "selection", { selection: "[('big', 'Big one'), ('small', 'Little one')]" }),
      customField("x_country_id", "many2one", { relation: "res.country" }),
      customField("x_visited_ids", "many2many", {
        relation: "res.country",
        relation_table: `${model}_rel`,
        column1: "record",
        column2: "country",
      }),
    ]);
    const { model, addField } = custom;
    await addField(customField("x_parent_id", "many2one", { relation: model }));
    await addField(customField("x_child_ids", "one2many", { relation: model, relation_field: "x_parent_id" }));
    // Through SQL, because only that can leave NULL beside 0, false and empty text, as real databases have them.
    const cycle = (...values) => `(ARRAY[${values}])[1 + n % ${values.length}]`;
    odoo.psql(`
      INSERT INTO ${model} (id, x_name, x_count, x_amount, x_note, x_flag, x_kind, x_day, x_moment, x_country_id,
        x_parent_id, x_active)
      SELECT n, 'Sample ' || n, ${cycle("NULL", 0, 2, 7, -1)}, ${cycle("NULL", 0, 1.5, 2.25, -3, 0.1, 0.2)},
        ${cycle("NULL", "''", "'Apple'", "'pear'", "'pineapple'", "'plum'")}, ${cycle("NULL", true, false)},
        ${cycle("NULL", "'big'", "'small'", "'big'")},
        ${cycle("NULL", "'2026-02-28'", "'2026-03-01'", "'2026-03-31'", "'2026-04-01'", "'2027-01-03'")}::date,
        ${cycle("NULL", ...MOMENTS.map((moment) => `'${moment}'`))}::timestamp,
        ${cycle("NULL", country("FR"), country("BE"))}, CASE WHEN n > 14 THEN n / 3 END, n % 11 != 0
      FROM generate_series(1, 51) n;
      INSERT INTO ${model}_rel (record, country) SELECT n, c.id FROM generate_series(1, 51) n, res_country c
      WHERE (code = 'FR' AND n % 2 = 0) OR (code = 'BE' AND n % 5 = 0)`);
  });
  afterAll(() => custom?.remove());

  it.each(CONDITIONS)("%j and its negation find what SQL finds", async (condition, where) => {
    await expectSame([[condition], where]);
    await expectSame(negation([[condition], where]));
  });

  it("any mix of and, or and not finds what SQL finds", async () => {
    await fc.assert(
      fc.asyncProperty(filters, (filter) => expectSame(filter)),
      { seed: 4, numRuns: 40 },
    );
  });

  it("reaches archived records and archived lines only when asked, and says when only they match", async () => {
    await expectSame([[], "true"], true);
    const anyChild = "EXISTS (SELECT FROM @ c WHERE c.x_parent_id = t.id AND c.x_name = 'Sample 22')";
    await expectSame([[["x_child_ids", "not any", [["x_name", "=", "Sample 22"]]]], `NOT ${anyChild}`], true);
    const domain = [["x_name", "=", "Sample 22"]];
    const notes = ["1 archived record matches. Pass archived: true to see them."];
    expect(await search({ domain })).toMatchObject({ total: 0, notes });
    expect(await search({ query: "ample 22" })).toMatchObject({ total: 0, notes });
    expect(await group({ domain })).toMatchObject({ rows: [[0]], notes });
    expect(idsOf(await search({ domain: [["x_active", "=", false]], order: "id" }))).toEqual([11, 22, 33, 44]);
  });

  it.each([
    ["x_kind", "x_kind, id"],
    ["x_day desc", "x_day DESC NULLS LAST, id DESC"],
    ["-x_count", "x_count DESC NULLS LAST, id DESC"],
  ])("pages through %s with no row repeated or skipped, and empty values last", async (order, orderBy) => {
    const expected = sql(`SELECT id FROM @ WHERE x_active ORDER BY ${orderBy}`).flat();
    const seen = [];
    for (let offset = 0; offset !== undefined; ) {
      const page = await search({ order, limit: 7, offset });
      expect(page.total).toBe(expected.length);
      seen.push(...idsOf(page));
      offset = page.next_offset;
    }
    expect(seen).toEqual(expected);
    expect(await search({ order, offset: 400 })).toMatchObject({ rows: [], total: expected.length });
  });

  it("shows a moment with the user's offset, a day unshifted and empty as null", async () => {
    const fields = ["x_moment", "x_day", "x_note", "x_flag", "x_country_id.code"];
    expect((await search({ domain: [["id", "in", [9, 10, 34, 36]]], fields, order: "id" })).rows).toEqual([
      [9, "2026-11-01T01:30:00-07:00", "2026-03-31", "pear", false, null],
      [10, "2026-11-01T01:30:00-08:00", "2026-04-01", "pineapple", true, "FR"],
      [34, null, "2026-04-01", "pineapple", true, "FR"],
      [36, "2026-03-08T00:00:00-08:00", null, null, false, null],
    ]);
  });

  const FORMATS = { day: "YYYY-MM-DD", week: 'IYYY-"W"IW', month: "YYYY-MM", quarter: 'YYYY-"Q"Q', year: "YYYY" };
  it.each([
    ["x_moment", "hour", LOCAL, 'YYYY-MM-DD"T"HH24:00'],
    ...Object.entries(FORMATS).flatMap(([unit, format]) => [
      ["x_moment", unit, LOCAL, format],
      ["x_day", unit, "x_day", format],
    ]),
  ])("groups %s by %s into the buckets that SQL makes, in order", async (field, unit, column, format) => {
    const aggregates = ["__count", "x_amount:sum", "x_count:avg", "x_kind:count_distinct", "x_count:max"];
    const expected = sql(`
      SELECT to_char(${column}, '${format}'), count(*) n, coalesce(sum(x_amount), 0), avg(x_count),
        count(DISTINCT x_kind), max(x_count) FROM @ WHERE x_active GROUP BY 1 ORDER BY 1`);
    for (const lang of ["en_US", "fr_FR"])
      expect(plain((await group({ groupby: [`${field}:${unit}`], aggregates, lang })).rows)).toEqual(expected);
  });

  it.each([
    ["x_count", "coalesce(t.x_count, 0)"],
    ["x_note", "nullif(t.x_note, '')"],
    ["x_flag", "coalesce(t.x_flag, false)"],
    ["x_parent_id.x_country_id", "p.x_country_id"],
    ["x_parent_id.x_day:month", "to_char(p.x_day, 'YYYY-MM')"],
  ])("groups by %s with one row for each value that it shows", async (key, column) => {
    const from = "@ t LEFT JOIN @ p ON p.id = t.x_parent_id WHERE t.x_active";
    const { rows } = await group({ groupby: [key] });
    expect(sorted(plain(rows))).toEqual(sorted(sql(`SELECT ${column}, count(*) FROM ${from} GROUP BY 1`)));
  });

  it("aggregates the field that it groups by", async () => {
    const { rows } = await group({
      groupby: ["x_count"],
      aggregates: ["x_count:sum"],
      order: "x_count:sum desc",
      limit: 2,
    });
    expect(rows).toEqual(
      sql("SELECT x_count, sum(x_count) FROM @ WHERE x_active AND x_count > 0 GROUP BY 1 ORDER BY 2 DESC"),
    );
  });

  it("ranks groups by their count, and says how many were left out", async () => {
    const top = await group({ groupby: ["x_kind"], order: "__count desc", limit: 1 });
    expect(top.rows).toEqual(sql("SELECT x_kind, count(*) FROM @ WHERE x_active GROUP BY 1 ORDER BY 2 DESC LIMIT 1"));
    expect(top).toMatchObject({ total: 3, notes: ["These are the first 1 of 3 groups."] });
  });

  it("finds the largest of over 1,000 groups, though most have no amount", async () => {
    odoo.psql(`INSERT INTO ${custom.model} (id, x_name, x_amount, x_active)
      SELECT n, 'Bulk ' || n, CASE WHEN n % 100 = 0 THEN n END, false FROM generate_series(101, 1300) n`);
    const ranking = { groupby: ["x_name"], aggregates: ["x_amount"], order: "x_amount desc", limit: 2, archived: true };
    expect((await group(ranking)).rows).toEqual([
      ["Bulk 1300", 1300],
      ["Bulk 1200", 1200],
    ]);
    odoo.psql(`DELETE FROM ${custom.model} WHERE id > 100`);
  });
});
