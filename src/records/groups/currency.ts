import { failedWith } from "../../failure.ts";
import { reportCurrency } from "../../odoo/compat/equivalents.ts";
import type { Field } from "../../odoo/schema.ts";
import type { Model } from "../model.ts";
import { type Aggregate, groupableHops, type Key } from "./request.ts";

/** Older versions, and most report models, keep money in plain floats. */
const MONEY_NAME = /(^|_)(price|amount|revenue|cost|balance|debit|credit|subtotal|margin)(_|$)/;

/** Their currency is computed, and is that of the company. */
const IN_COMPANY_CURRENCY = ["stock.quant", "res.partner"];

/** The amount of a report that has these models' untaxed amounts in company currency. */
export const CONVERTED: Record<string, string> = {
  "sale.order": "price_subtotal of sale.report",
  "sale.order.line": "price_subtotal of sale.report",
  "purchase.order": "untaxed_total of purchase.report",
  "purchase.order.line": "untaxed_total of purchase.report",
};

/**
 * For each amount, its one currency or, where rows can differ, a key to group by so that no sum mixes two.
 * The company's currency needs no grouping when all of this user's companies share it.
 */
export async function currenciesOf(model: Model, aggregates: Aggregate[]): Promise<Map<string, string | Key>> {
  const currencies = new Map<string, string | Key>();
  for (const { name, field, fn } of aggregates) {
    if (!field || fn.startsWith("count") || !isMoney(field)) continue;
    const currency = await currencyOf(model, field);
    if (currency) currencies.set(name, currency);
    else if (field.type === "monetary")
      model.odoo.notes.add(`Odoo does not store the currency of ${name}: it may mix several.`);
  }
  return currencies;
}

export function isMoney({ type, name }: Field): boolean {
  return (
    type === "monetary" || (type === "float" && MONEY_NAME.test(name) && !/percent|rate|qty|unit_amount/.test(name))
  );
}

async function currencyOf(model: Model, amount: Field): Promise<string | Key | undefined> {
  const { company, facts, user, version } = model.odoo;
  const own = model.find(amount.currencyField ?? "currency_id") ?? model.find("x_currency_id");
  if (model.name.endsWith(".report")) {
    const currency = reportCurrency(version, model.name, amount, (name) => Boolean(model.find(name)));
    if (currency === "document") return model.find("currency_id") && keyOf(model, "currency_id");
    if (currency === "current")
      return (company ?? (await facts.companies()).find(({ id }) => id === user.company[0]))?.currency;
  } else if (own && (own.stored || !isCompanyCurrency(model, own))) {
    const key = await keyOf(model, own.name);
    if (key || amount.type === "monetary") return key;
  }
  if (!model.find("company_id")) return undefined;
  const shared = new Set((company ? [company] : await facts.companies()).map(({ currency }) => currency));
  return shared.size === 1 ? [...shared][0] : keyOf(model, "company_id.currency_id");
}

function isCompanyCurrency(model: Model, { name, related }: Field): boolean {
  return /company/.test(`${name} ${related}`) || (name === "currency_id" && IN_COMPANY_CURRENCY.includes(model.name));
}

async function keyOf(model: Model, path: string): Promise<Key | undefined> {
  try {
    const hops = await groupableHops(model, path);
    return { name: path, hops, field: hops.at(-1)?.field as Field };
  } catch (error) {
    if (failedWith(error, "invalid")) return undefined;
    throw error;
  }
}
