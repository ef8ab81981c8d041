import { isObject, type JsonObject } from "../../json.ts";
import { requireUnrounded } from "../invoices.ts";
import type { Model } from "../model.ts";
import { isSaved, slotsOf } from "./documents.ts";
import { Form, type Slot } from "./form.ts";
import type { Line } from "./lines.ts";

const BEHIND_TAXES = ["invoice_line_ids", "currency_id", "type"];

/**
 * Before Odoo 13 an invoice's taxes are records of their own. `create` makes them, but `write` and validating leave
 * them as they were, so the form's new ones go into the same `write`.
 */
export async function withTaxLines(invoices: Model, values: JsonObject, id: number): Promise<JsonObject> {
  if ("tax_line_ids" in values || !BEHIND_TAXES.some((name) => name in values)) return values;
  const field = await invoices.field("invoice_line_ids");
  const form = await new Form(invoices, [...(await slotsOf(invoices, [])), { field }, await taxSlot(invoices)], {
    id,
  }).open();
  requireUnrounded(invoices, { ...form.values, ...values });
  const [lines, before] = [form.values.invoice_line_ids, form.values.tax_line_ids] as [Line[], Line[]];
  const edits = await withDefaults(await invoices.related(field), (values.invoice_line_ids ?? []) as unknown[][]);
  await form.trigger(field.name, { ...values, [field.name]: [...lines.map((line) => [4, line.id, 0]), ...edits] });

  const after = form.values.tax_line_ids as Line[];
  const gone = before.filter((old) => !after.some((line) => line.id === old.id));
  const made = (form.toOdoo(isSaved, true).tax_line_ids as unknown[][]).filter(([code]) => code === 0);
  const commands = [...gone.map((line) => [2, line.id, 0]), ...made];
  return commands.length > 0 ? { ...values, tax_line_ids: commands } : values;
}

export async function taxSlot(invoices: Model): Promise<Slot> {
  const field = await invoices.field("tax_line_ids");
  const taxes = await invoices.related(field);
  // Where the policy withholds the amount, the guard must refuse the change, and not see a tax without one.
  const amount = { field: await taxes.field("amount") };
  return { field, lines: [...(await slotsOf(taxes, [field.inverse ?? "", "amount"])), amount] };
}

/** `onchange` gives a new line none of the defaults that it will be saved with, such as a quantity of 1. */
async function withDefaults(lines: Model, edits: unknown[][]): Promise<unknown[][]> {
  if (!edits.some(([code]) => code === 0)) return edits;
  const names = (await slotsOf(lines, [])).map(({ field }) => field.name);
  const defaults = await lines.read<JsonObject>("default_get", { args: [names] });
  return edits.map(([code, id, own]) => [code, id, code === 0 && isObject(own) ? { ...defaults, ...own } : own]);
}
