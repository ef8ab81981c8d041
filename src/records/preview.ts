import { isObject, type JsonObject } from "../json.ts";
import { FormPlayer, menuDefaults, slotsOf } from "./forms/documents.ts";
import { Form, type Slot } from "./forms/form.ts";
import { taxSlot } from "./forms/tax-lines.ts";
import type { Model } from "./model.ts";
import { tidy } from "./present.ts";

/** Odoo computes one unsaved record a round trip. */
const MAX_TOTALLED = 10;

/** For a dry run: the totals of each document, in the order of the records. */
export async function previewTotals(model: Model, records: { id?: number; values: JsonObject }[]): Promise<JsonObject> {
  const totals = [];
  for (const { id, values } of records.slice(0, MAX_TOTALLED)) {
    const own = await totalsOf(model, values, id);
    if (!own) return {};
    totals.push(own);
  }
  if (records.length > totals.length) model.odoo.notes.add(`Totals are for the first ${totals.length} records.`);
  return { totals };
}

/** Nothing for a model that has no totals, or whose totals the policy withholds. */
async function totalsOf(model: Model, given: JsonObject, id?: number): Promise<JsonObject | undefined> {
  const amounts = ["amount_untaxed", "amount_total"].flatMap((name) => model.find(name) ?? []);
  for (const field of amounts) if (await model.withholds(field)) return undefined;
  if (amounts.length < 2) return undefined;
  const values = await new FormPlayer({ whole: true }).complete(model, given, { id });
  const slots: Slot[] = [
    ...(await slotsOf(model, [])),
    ...[...amounts, model.find("tax_totals") ?? []].flat().map((field) => ({ field })),
  ];
  for (const field of Object.keys(values).flatMap((name) => model.find(name) ?? [])) {
    if (field.type !== "one2many") continue;
    const related = await model.related(field);
    // Before Odoo 16 an invoice works its taxes out again only for lines that carry this mark.
    const mark = related.find("recompute_tax_line");
    slots.push({
      field,
      lines: [...(await slotsOf(related, [field.inverse ?? ""])), ...(mark ? [{ field: mark }] : [])],
    });
    for (const [, , line] of values[field.name] as unknown[][]) if (mark && isObject(line)) line[mark.name] = true;
  }
  // Before Odoo 13 `onchange` knows only the lines that it is sent, and a new date makes it total them again.
  if (id && model.name === "account.invoice") {
    const stored = [{ field: await model.field("invoice_line_ids") }, await taxSlot(model)];
    slots.push(...stored.filter(({ field }) => !(field.name in values)));
  }
  const form = await new Form(model, slots, { id, context: id ? {} : menuDefaults(model, values) }).open();
  await form.preview(values);
  // From Odoo 16 an invoice's own amounts follow its journal items, which exist only once it is saved.
  const shown = isObject(form.values.tax_totals) ? form.values.tax_totals : form.values;
  const untaxed = Number(shown.base_amount_currency ?? shown.amount_untaxed);
  const total = Number(shown.total_amount_currency ?? shown.amount_total);
  return { amount_untaxed: tidy(untaxed), amount_tax: Number((total - untaxed).toFixed(6)), amount_total: tidy(total) };
}
