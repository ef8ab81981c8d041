// biome-ignore-all format: one line per row keeps the tables readable
import type { Field } from "../schema.ts";
import { fieldRemedy, isOutside } from "./names.ts";
import type { Series, Version } from "./version.ts";

/**
 * What stands in, exactly, for a field of today that an older version lacks. Each has a row in FIELD_GAPS, which says
 * when it is missing and what to do where the equivalent does not reach.
 */
export type Equivalent = {
  model: string;
  field: string;
  /** The same value under a path: for reading, filtering and grouping. */
  path?: string;
  /** Today's field is a list, and the path leads to one record. */
  single?: boolean;
  /** The condition that each value amounts to: for filtering. */
  filters?: Record<string, [path: string, operator: string, value: unknown]>;
  /** The record of `model` whose `root` is above this record's `via` in their tree: for filtering and grouping. */
  owner?: { via: string; model: string; root: string };
};

const isOrNot = (path: string, value: string): Equivalent["filters"] => ({ true: [path, "=", value], false: [path, "!=", value] });
const accountTypes = (path: string): Equivalent["filters"] => ({ asset_receivable: [path, "=", "receivable"], liability_payable: [path, "=", "payable"] });

export const EQUIVALENTS: Equivalent[] = [
  { model: "res.partner", field: "complete_name", path: "display_name" },
  { model: "product.template", field: "is_storable", filters: isOrNot("type", "product") },
  { model: "product.product", field: "is_storable", filters: isOrNot("type", "product") },
  { model: "sale.order", field: "locked", filters: isOrNot("state", "done") },
  { model: "purchase.order", field: "locked", filters: isOrNot("state", "done") },
  { model: "account.account", field: "account_type", filters: accountTypes("internal_type") },
  { model: "account.account", field: "company_ids", path: "company_id", single: true },
  { model: "account.move.line", field: "account_type", filters: accountTypes("account_id.internal_type") },
  { model: "account.move.line", field: "move_type", path: "move_id.move_type" },
  { model: "account.move.line", field: "invoice_date", path: "move_id.invoice_date" },
  { model: "account.move.line", field: "parent_state", path: "move_id.state" },
  { model: "stock.quant", field: "warehouse_id", owner: { via: "location_id", model: "stock.warehouse", root: "view_location_id" } },
  { model: "project.task", field: "user_ids", path: "user_id", single: true },
];

/** No relation leads to these, so a tool that filters or groups declares them. */
export const OWNER_MODELS = EQUIVALENTS.flatMap(({ owner }) => owner?.model ?? []);

export function equivalentOf(version: Version, model: string, field: string): Equivalent | undefined {
  const equivalent = EQUIVALENTS.find((known) => known.model === model && known.field === field);
  return equivalent && fieldRemedy(version, model, field) ? equivalent : undefined;
}

/** Where an Odoo has the state `part`, its records are in `state` too, and a filter on that alone would miss them. */
type StatePart = { models: string[]; state: string; part: string; means: string };

const STATE_PARTS: StatePart[] = [
  { models: ["sale.order", "sale.order.line", "sale.report"], state: "sale", part: "done", means: "locked" },
  { models: ["purchase.order", "purchase.order.line", "purchase.report"], state: "purchase", part: "done", means: "locked" },
  { models: ["account.payment"], state: "paid", part: "reconciled", means: "paid and matched" },
];

export function statePart(model: string, field: string, choices: unknown[]): StatePart | undefined {
  return field === "state" ? STATE_PARTS.find(({ models, state }) => models.includes(model) && choices.includes(state)) : undefined;
}

/** `current` is the currency of the company that the user works in, which Odoo converts every row to. */
type ReportCurrency = "current" | "company" | "document";

/**
 * The first row that fits counts. An amount with no row is in the currency of its own row's company. The field in
 * `needs` came with the change, and so dates it.
 */
const REPORT_CURRENCIES: { model: string; field?: string; needs?: string; since?: Series; until?: Series; currency: ReportCurrency }[] = [
  { model: "account.invoice.report", field: "price_total", needs: "price_total_currency", currency: "company" },
  { model: "account.invoice.report", field: "price_total", since: [16, 0], currency: "document" },
  { model: "account.invoice.report", since: [14, 0], until: [20, 0], currency: "current" },
  { model: "purchase.report", since: [15, 0], currency: "current" },
  { model: "sale.report", since: [15, 4], currency: "current" },
];

export function reportCurrency(version: Version, model: string, { name, currencyField }: Field, has: (field: string) => boolean): ReportCurrency {
  if (name.endsWith("_currency")) return "document";
  if (currencyField === "company_currency_id") return "company";
  const rows = REPORT_CURRENCIES.filter((row) => row.model === model && (row.field ?? name) === name);
  return rows.find((row) => !isOutside(version, row) && (!row.needs || has(row.needs)))?.currency ?? "company";
}
