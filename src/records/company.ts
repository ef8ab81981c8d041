import { Failure } from "../failure.ts";
import { supports } from "../odoo/compat/features.ts";
import type { Model } from "./model.ts";
import type { Converted } from "./values.ts";

/**
 * Odoo keeps a cost, and picks default taxes and journals, for the company that it works in and not for the
 * record's. So from here on the call works in the records' own company.
 */
export function useOwnCompany(model: Model, companyIds: unknown[], records: Converted[]): void {
  const { context, company, user, version } = model.odoo;
  const owners = new Set(companyIds.map((id) => (typeof id === "number" ? id : (company?.id ?? user.company[0]))));
  const [owner = 0] = owners;
  if (owners.size > 1) {
    const names = records.flatMap(({ values }) => Object.keys(values));
    const isNew = records.length > 1;
    const differs = (name: string) => model.find(name)?.perCompany || name === "standard_price";
    if (!names.some(differs) && !(isNew && /^(product|account|sale|purchase|stock)\./.test(model.name))) return;
    throw new Failure(
      "invalid",
      "These records belong to several companies, and their values differ by company.",
      "Make one call for each company.",
    );
  }
  if (company && company.id !== owner) {
    throw new Failure("invalid", `The record belongs to another company than ${company.name}.`, "Leave company out.");
  }
  if (!company && owner !== user.company[0] && user.companyIds.includes(owner) && supports(version, "companyContext")) {
    context.allowed_company_ids = [owner, ...user.companyIds.filter((id) => id !== owner)];
  }
}
