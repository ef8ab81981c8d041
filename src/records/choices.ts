import { failedWith } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import { type Domain, EVERYTHING, parseDomain } from "../odoo/domain/tree.ts";
import { evaluate } from "../odoo/python-expression.ts";
import { condition } from "./conditions.ts";
import { invoiceKind } from "./invoices.ts";
import type { Hop, Model } from "./model.ts";

/** What is known of the record that a name is looked up for. */
export type Surroundings = { companyId?: number; countryId?: number; taxUse?: string };

/** The records that the form would offer for this field, in the record's company. */
export function choicesOf(
  { model, field }: Hop,
  related: Model,
  { countryId, taxUse, ...around }: Surroundings,
): Domain {
  const { company, user } = model.odoo;
  const companyId = around.companyId ?? company?.id ?? (model.find("company_id") ? user.company[0] : undefined);
  const names: JsonObject = {
    ...(companyId && { company_id: companyId }),
    ...(countryId && { country_id: countryId }),
  };
  // Odoo 14 quotes the name by mistake in the domain of a journal item's account.
  const text =
    typeof field.domain === "string" ? field.domain.replace(/'=', 'company_id'\)/, "'=', company_id)") : undefined;
  const declared = text ? evaluate(text, names) : field.domain;
  const parts = [knownConditions(declared)];
  if (related.name === "account.tax" && taxUse) parts.push(condition("type_tax_use", "=", taxUse));
  const isConfined =
    companyId &&
    field.type !== "one2many" &&
    related.find("company_id")?.searchable &&
    // People are named across companies.
    !["res.users", "res.partner"].includes(related.name) &&
    !JSON.stringify(declared ?? "").includes("company_id");
  if (isConfined) {
    parts.push({
      type: "or",
      parts: [condition("company_id", "=", false), condition("company_id", "parent_of", [companyId])],
    });
  }
  return { type: "and", parts };
}

/** A sales tax and a purchase tax often share a name, and only the form's own state tells them apart. */
export function taxUseOf(model: Model, records: JsonObject[]): string | undefined {
  const usual = model.name === "account.invoice" ? "out_invoice" : model.name;
  const kinds = records.length > 0 ? records.map((record) => invoiceKind(model, record) ?? usual) : [usual];
  if (kinds.every((kind) => /^(sale\.|out_)/.test(kind))) return "sale";
  return kinds.every((kind) => /^(purchase\.|in_)/.test(kind)) ? "purchase" : undefined;
}

/** A condition on a value that only the form knows is taken as met. */
function knownConditions(domain: unknown): Domain {
  if (!Array.isArray(domain) || domain.includes("!")) return EVERYTHING;
  const isKnown = (term: unknown) => ![term].flat(2).includes(undefined);
  try {
    return parseDomain(domain.map((term) => (isKnown(term) ? term : [1, "=", 1])));
  } catch (error) {
    if (failedWith(error, "invalid")) return EVERYTHING;
    throw error;
  }
}
