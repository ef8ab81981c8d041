import * as z from "zod";
import { OWNER_MODELS } from "../odoo/compat/equivalents.ts";
import type { Named } from "../odoo/session.ts";
import { fitting } from "../records/budget.ts";
import { noteArchived } from "../records/domain.ts";
import { companyBounds, noteCompanies, noteKeysPerCompany } from "../records/groups/companies.ts";
import { CONVERTED, currenciesOf } from "../records/groups/currency.ts";
import { groupRecords } from "../records/groups/group.ts";
import { addUp } from "../records/groups/merge.ts";
import {
  type Aggregate,
  type Key,
  parseAggregate,
  parseKey,
  parseSorts,
  ROW_COUNT,
} from "../records/groups/request.ts";
import { trapsIn } from "../records/hints.ts";
import { noteNarrowRights } from "../records/narrow-rights.ts";
import { checkSearch } from "../records/per-company-filter.ts";
import { archived, domain, fieldName, MAX_ROWS, modelName, order, scope } from "./parameters.ts";
import { defineTool } from "./tool.ts";

const terms = z.array(fieldName).max(10);

export const readGroup = defineTool({
  name: "odoo_read_group",
  title: "Totals and rankings",
  description:
    "Sum, count or average records, in groups or overall. Returns a table: the groups, then each aggregate. " +
    "Dates group in the user's time zone; different currencies are never added up. Heed the notes.",
  input: {
    model: modelName,
    domain,
    groupby: terms.default([]).describe("Fields or dotted paths; dates take :day, :week, :month, :quarter or :year"),
    aggregates: terms.default([]).describe("__count (default), or field:sum, avg, min, max, count_distinct"),
    order: order.describe("e.g. 'amount_total:sum desc'"),
    limit: z.int().min(1).max(MAX_ROWS).default(100),
    archived,
    ...scope,
  },
  access: ({ model }) => [{ model, operation: "read" }],
  alsoReads: OWNER_MODELS,
  async run(args, { odoo }) {
    const model = await odoo.model(args.model);
    const context = args.archived ? { active_test: false } : {};
    const domain = await checkSearch(model, args.domain, context);
    const asked: Key[] = [];
    for (const spec of args.groupby) asked.push(await parseKey(model, spec));
    const parsed: Aggregate[] = args.aggregates.length > 0 ? [] : [ROW_COUNT];
    for (const spec of args.aggregates) parsed.push(await parseAggregate(model, spec));
    const aggregates = unique(parsed);
    const sorts = parseSorts(args.order ?? "", namesOf([...asked, ...aggregates]));

    const currencies = await currenciesOf(model, aggregates);
    const keys = unique([...asked, ...[...currencies.values()].filter((currency) => typeof currency !== "string")]);
    const bounds = await companyBounds(model, asked);
    const query = { domain, keys, aggregates: [...aggregates, ...bounds], sorts, context };
    const { groups, complete } = await groupRecords(model, query);
    const isEmpty = groups.every((group) => keys.length === 0 && aggregates.every(({ name }) => !group[name]));
    if (isEmpty && !args.archived) await noteArchived(model, args.domain);
    if (asked.length === 0 && groups.length === 0) {
      groups.push(Object.fromEntries(aggregates.map(({ name, fn }) => [name, /sum|count/.test(fn) ? 0 : null])));
    }

    // A currency that was grouped by only to be safe needs no column when there is just the one.
    const codesOf = (currency: string | Key) =>
      typeof currency === "string"
        ? [currency]
        : [...new Set(groups.map((group) => (group[currency.name] as Named | null)?.[1] ?? ""))];
    const split = keys.filter(
      (key) => !asked.some(({ name }) => name === key.name) && (!complete || codesOf(key).length > 1),
    );
    if (split.length > 0)
      odoo.notes.add(
        `Amounts are in the currency of ${namesOf(split).join(", ")}, so rows are split by it. Do not add or rank across currencies.`,
      );
    if (split.length > 0 && CONVERTED[model.name])
      odoo.notes.add(`For untaxed totals in company currency, sum ${CONVERTED[model.name]}.`);
    const codes = new Set([...currencies.values()].flatMap(codesOf));

    const columns = namesOf([...unique(asked), ...split, ...aggregates]);
    const rows = fitting(groups.slice(0, args.limit), (group) => columns.map((column) => group[column]));
    if (!complete)
      odoo.notes.add("There are over 1,000 groups, so they were not counted. These are the first of them all.");
    else if (rows.length < groups.length)
      odoo.notes.add(`These are the first ${rows.length} of ${groups.length} groups.`);
    const overlaps = asked.some(({ field }) => field.type === "many2many");
    if (overlaps) odoo.notes.add("A record counts in each of its groups.");
    const addsUp = complete && groups.length > 1 && !overlaps && codes.size <= 1;
    await noteNarrowRights(model);
    noteKeysPerCompany(model, asked);
    await noteCompanies(model, bounds, groups.slice(0, rows.length));
    for (const hint of trapsIn(model, args, domain, namesOf(aggregates))) odoo.notes.add(hint);
    return {
      columns,
      rows,
      total: complete ? groups.length : undefined,
      all_groups: addsUp ? addUp(groups, aggregates) : undefined,
      currency: (complete && codes.size === 1 && [...codes][0]) || undefined,
      covers: "what this user may see",
    };
  },
});

function namesOf(columns: { name: string }[]): string[] {
  return [...new Set(columns.map(({ name }) => name))];
}

function unique<T extends { name: string }>(columns: T[]): T[] {
  return columns.filter(({ name }, index) => columns.findIndex((other) => other.name === name) === index);
}
