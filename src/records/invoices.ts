import { Failure } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import { supports } from "../odoo/compat/features.ts";
import type { Field } from "../odoo/schema.ts";
import type { Model } from "./model.ts";

/** The field that tells an invoice from a bill. Before Odoo 13 `account.move` has none, as it holds only entries. */
export function kindField(model: Model): Field | undefined {
  if (model.name === "account.invoice") return model.find("type");
  return model.name === "account.move" ? model.find("move_type") : undefined;
}

/** Such as `out_invoice`, or nothing for a journal entry. `values` go by this Odoo's names. */
export function invoiceKind(model: Model, values: JsonObject): string | undefined {
  const field = kindField(model);
  const kind = field && values[field.name];
  return typeof kind === "string" && kind !== "entry" ? kind : undefined;
}

/** The taxes of an invoice's line, on the versions where only the form fills them in. */
export function playedTaxes(model: Model): Field | undefined {
  if (model.name === "account.invoice.line") return model.find("invoice_line_tax_ids");
  const isPlayed = model.name === "account.move.line" && !supports(model.odoo.version, "computedLines");
  return isPlayed ? model.find("tax_ids") : undefined;
}

/** Values that an older Odoo accepts, and then drops or leaves out of the totals. */
export function requireSaveable(model: Model, values: JsonObject, isNew: boolean): void {
  const { version } = model.odoo;
  if (model.name === "account.invoice") {
    requireUnrounded(model, values);
    if (isNew || !(values.invoice_line_ids && values.tax_line_ids)) return;
    const message = "A change of invoice_line_ids makes the tax lines anew.";
    throw new Failure("invalid", message, "Change the lines first, and tax_line_ids in a second call.");
  }
  if (model.name !== "account.move" || !values.invoice_line_ids || supports(version, "computedLines")) return;
  if (values.line_ids) {
    const message = `Odoo ${version.name} drops invoice_line_ids when line_ids is given too.`;
    throw new Failure("invalid", message, "Give only one of them.");
  }
  if (isNew && !invoiceKind(model, values)) {
    const message = `Odoo ${version.name} drops the invoice_line_ids of a journal entry.`;
    throw new Failure(
      "invalid",
      message,
      "Give move_type, such as out_invoice or in_invoice. An entry takes line_ids.",
    );
  }
}

/** On Odoo 11 and 12 the form alone adds the rounding, as a line or as a part of a tax. */
export function requireUnrounded(model: Model, values: JsonObject): void {
  if (!values.cash_rounding_id) return;
  const message = `On Odoo ${model.odoo.version.name}, only Odoo's own form works out an invoice's cash rounding.`;
  throw new Failure("invalid", message, "Make this change in Odoo itself, or leave cash_rounding_id empty.");
}
