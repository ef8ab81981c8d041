import { Failure } from "../failure.ts";
import { quote } from "../json.ts";
import { supports } from "../odoo/compat/features.ts";
import type { Field } from "../odoo/schema.ts";
import type { Model } from "./model.ts";
import { ownCompanyField } from "./per-company.ts";

export type OrderTerm = { name: string; descending: boolean };

/** Reads `amount_total desc, name`, and `-amount_total` too. */
export function parseOrder(order: string): OrderTerm[] {
  return order
    .split(",")
    .filter((term) => term.trim())
    .map((term) => {
      const [, minus, name, direction] = /^\s*(-)?([\w.:]+)(?:\s+(asc|desc)(?:ending)?)?\s*$/i.exec(term) ?? [];
      if (name && !(minus && direction)) return { name, descending: Boolean(minus) || /^d/i.test(direction ?? "") };
      throw new Failure(
        "invalid",
        `${quote(term.trim())} is not an order.`,
        'Write it as in "amount_total desc, name".',
      );
    });
}

/** An order that Odoo will honour and that ends in the id, so that pages neither repeat nor skip a row. */
export async function totalOrder(model: Model, order: string | undefined): Promise<string> {
  const sequence = model.find("sequence");
  if (!order) return sequence?.stored && sequence.type === "integer" ? "sequence,id" : "id desc";
  const terms: OrderTerm[] = [];
  for (const { name, descending } of parseOrder(order)) {
    const { field, hops } = await model.path(name);
    if (hops.length > 1 || !field.sortable) {
      const why = hops.length > 1 ? "it is in another model" : "it is not stored";
      const fix = "Order by one of the model's own stored fields.";
      throw new Failure("invalid", `Odoo cannot order ${model.name} by ${name}: ${why}.`, fix);
    }
    if (field.perCompany && ownCompanyField(model))
      throw new Failure(
        "invalid",
        `Odoo would order by one company's ${name}, whoever owns the record.`,
        "Pass company.",
      );
    terms.push({ name: field.name, descending });
  }
  if (!terms.some(({ name }) => name === "id")) terms.push({ name: "id", descending: terms[0]?.descending ?? false });
  const canSayLast = supports(model.odoo.version, "nullsLast");
  return terms
    .map(({ name, descending }) => {
      if (!descending) return name;
      return `${name} desc${canSayLast && mayBeNull(model.find(name)) ? " nulls last" : ""}`;
    })
    .join(",");
}

/** PostgreSQL puts empty values first in a descending order, where they would pass for the latest or the largest. */
export function leadingWithEmpties(model: Model, order: string): Field | undefined {
  const field = model.find(/^(\w+) desc(,|$)/.exec(order)?.[1] ?? "");
  return mayBeNull(field) ? field : undefined;
}

function mayBeNull(field: Field | undefined): boolean {
  return field !== undefined && !field.required && field.name !== "id" && field.type !== "boolean";
}
