import { Failure } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import { supports } from "../odoo/compat/features.ts";
import type { Field } from "../odoo/schema.ts";
import type { Row } from "../odoo/session.ts";
import type { Model } from "./model.ts";
import type { Selection } from "./selection.ts";

const COMPUTED_PER_COMPANY = [
  "product.template.standard_price",
  "account.account.code",
  "res.partner.credit",
  "res.partner.debit",
];

export function isPerCompany(model: Model, field: Field): boolean {
  return Boolean(field.perCompany) || (!field.stored && COMPUTED_PER_COMPANY.includes(`${model.name}.${field.name}`));
}

/** Odoo does not say which computed numbers rest on a company's costs or books, so any of them may. */
function mayDiffer(model: Model, selection: Selection): boolean {
  return [...selection.values()].some(
    ({ field, below }) =>
      isPerCompany(model, field) ||
      (!field.stored && (field.type === "float" || field.type === "monetary")) ||
      (below && mayDiffer(below.model, below.selection)),
  );
}

/** A quant's value is its share of the product's, which saas~19.3 adds up over all companies that the call may see. */
function averagedOverCompanies(model: Model, selection: Selection): Selection | undefined {
  const isShare = model.name === "stock.quant" && supports(model.odoo.version, "quantValueFromProduct");
  const value = isShare && selection.get("value");
  return value ? new Map([["value", value]]) : undefined;
}

export function ownCompanyField(model: Model): Field | undefined {
  return supports(model.odoo.version, "companyContext") ? model.companyField : undefined;
}

/** The context in which Odoo works in this company, and still sees the records of the others. */
export function workingIn({ odoo }: Model, company: number): JsonObject {
  return { allowed_company_ids: [company, ...odoo.user.companyIds.filter((id) => id !== company)] };
}

/**
 * Odoo computes such values for the company that it works in, whoever owns the record. So the rows of each other
 * company are read again there. `context` says where `read` works, if not where the call does.
 */
export async function inOwnCompanies<T extends { rows: Row[] }>(
  model: Model,
  selection: Selection,
  context: JsonObject,
  read: (selection: Selection) => Promise<T>,
  readAgain: (selection: Selection, ids: number[], context: JsonObject) => Promise<Row[]>,
): Promise<T> {
  const field = ownCompanyField(model);
  if (!field || !mayDiffer(model, selection)) return read(selection);
  if (await model.withholds(field)) {
    const message = `These values differ by company, and the policy withholds the company of ${model.name}.`;
    throw new Failure("policy", message, "Pass company.");
  }
  const { user, context: usual } = model.odoo;
  const allowed = (context.allowed_company_ids ?? usual.allowed_company_ids) as number[] | undefined;
  const [working] = allowed ?? user.company;
  const alone = (allowed ?? user.companyIds).length > 1 ? averagedOverCompanies(model, selection) : undefined;
  const result = await read(new Map([[field.name, { field }], ...selection]));
  const owned = Map.groupBy(result.rows, (row) => (row[field.name] as Row | undefined)?.id);
  const again = new Map<number, Row>();
  for (const [owner, rows] of owned) {
    if (!owner || !user.companyIds.includes(owner)) continue;
    const ids = rows.map(({ id }) => id);
    const whole = owner === working ? [] : await readAgain(selection, ids, workingIn(model, owner));
    const parts = alone ? await readAgain(alone, ids, { allowed_company_ids: [owner] }) : [];
    for (const row of [...whole, ...parts]) again.set(row.id, { ...again.get(row.id), ...row });
  }
  if (!selection.has(field.name)) for (const row of result.rows) delete row[field.name];
  return { ...result, rows: result.rows.map((row) => ({ ...row, ...again.get(row.id) })) };
}
