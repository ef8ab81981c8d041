import * as z from "zod";
import { OWNER_MODELS } from "../odoo/compat/equivalents.ts";
import { leavesOf } from "../odoo/domain/tree.ts";
import type { Row } from "../odoo/session.ts";
import { tooLargeToShow } from "../records/budget.ts";
import { gatewayOrder, searchSorted } from "../records/computed.ts";
import { noteArchived, withQuery } from "../records/domain.ts";
import { trapsInSearch } from "../records/hints.ts";
import { noteNarrowRights } from "../records/narrow-rights.ts";
import { totalOrder } from "../records/order.ts";
import { checkSearch } from "../records/per-company-filter.ts";
import { count, searchRows, withoutClosedColumns } from "../records/reader.ts";
import { type Column, chooseColumns, type Selection, selectionOf } from "../records/selection.ts";
import { defaultColumns, noteCompany, sharedCurrency, toTable, withCurrencies } from "../records/table.ts";
import { archived, domain, fieldNames, limit, modelName, order, scope } from "./parameters.ts";
import { defineTool } from "./tool.ts";

type Found = { columns: Column[]; result: { rows: Row[]; total: number }; currency?: string };

export const searchRead = defineTool({
  name: "odoo_search_read",
  title: "Search records",
  description:
    "Find records. Returns a table and the total number that match. In a domain, a relation may be an id or an " +
    "exact name, a choice its key or label, and a date a local day, month, quarter (2027-Q1), year, now, today or " +
    "today-30d. For sums and rankings use odoo_read_group.",
  input: {
    model: modelName,
    domain,
    query: z.string().trim().max(200).optional().describe("Part of a name or code"),
    fields: fieldNames.optional().describe("Dotted paths work: partner_id.email. Default: the list view's columns"),
    order: order.describe("e.g. 'amount_total desc'. Default: by sequence, else newest first"),
    limit: limit.describe("Default 25, at most 500; 0 only counts"),
    offset: z.int().min(0).default(0),
    archived,
    ...scope,
  },
  access: ({ model }) => [{ model, operation: "read" }],
  alsoReads: OWNER_MODELS,
  async run(args, { odoo }) {
    const { limit, offset } = args;
    const model = await odoo.model(args.model);
    const context = args.archived ? { active_test: false } : {};
    const checked = await checkSearch(model, args.domain, context);
    const order = (await gatewayOrder(model, args.order)) ?? (await totalOrder(model, args.order));
    const chosen = args.fields && (await chooseColumns(model, args.fields));
    const domain = args.query ? await withQuery(model, checked, args.query, context) : checked;
    const search = { domain, limit, offset, context };
    const read = (selection: Selection) =>
      typeof order === "string"
        ? searchRows(model, selection, { ...search, order })
        : searchSorted(model, selection, search, order);

    async function readChosen(asked: Column[]) {
      const result = await read(await selectionOf(await withCurrencies(model, asked)));
      return { columns: asked, result, currency: await sharedCurrency(model, asked, result.rows) };
    }

    const { columns, result, currency }: Found =
      limit === 0
        ? { columns: [], result: { rows: [], total: await count(model, domain, context) } }
        : chosen
          ? await readChosen(chosen)
          : await withoutClosedColumns(model, await defaultColumns(model), read);
    const table = toTable(columns, result.rows);
    if (table.rows.length < result.rows.length) {
      if (table.rows.length === 0) throw tooLargeToShow();
      odoo.notes.add(
        `Cut at ${table.rows.length} rows to stay near 20,000 tokens. Go on from next_offset, or ask for fewer fields.`,
      );
    }
    if (result.total === 0 && !args.archived) await noteArchived(model, args.domain, args.query);
    if (result.rows.length > 0) noteCompany(model, columns);
    await noteNarrowRights(model);
    for (const hint of trapsInSearch(model, args)) odoo.notes.add(hint);
    const spansCompanies =
      model.companyField && !leavesOf(args.domain).some(({ path }) => path.startsWith("company_id"));
    const end = offset + table.rows.length;
    const hasRows = table.rows.length > 0;
    return {
      ...table,
      total: result.total,
      currency,
      covers: spansCompanies && result.total > table.rows.length ? "all of this user's companies" : undefined,
      next_offset: hasRows && end < result.total ? end : undefined,
      link: hasRows ? model.link : undefined,
    };
  },
});
