import { supports } from "../../odoo/compat/features.ts";
import type { Model } from "../model.ts";
import { isPerCompany } from "../per-company.ts";
import type { Group } from "./merge.ts";
import type { Aggregate, Key } from "./request.ts";

/** Each group's lowest and highest company: unlike a list or a further key, they add nothing to the size of the reply. */
export async function companyBounds(model: Model, keys: Key[]): Promise<Aggregate[]> {
  const field = model.companyField;
  if (!field?.groupable || keys.some(({ name }) => name === field.name) || (await model.withholds(field))) return [];
  if (supports(model.odoo.version, "aggregateAliases"))
    return (["min", "max"] as const).map((fn) => ({ name: `${field.name}:${fn}`, field, fn }));
  model.odoo.notes.add("This covers all of the companies that this user can see. Group by company_id to split them.");
  return [];
}

export function noteKeysPerCompany({ odoo }: Model, keys: Key[]): void {
  if (odoo.company || odoo.user.companyIds.length < 2) return;
  for (const { name, hops } of keys) {
    if (hops.some(({ model, field }) => isPerCompany(model, field)))
      odoo.notes.add(`The groups are by ${name} as in ${odoo.user.company[1]}. Pass company for another.`);
  }
}

export async function noteCompanies({ odoo }: Model, bounds: Aggregate[], groups: Group[]): Promise<void> {
  const ranges = groups.map((group) => bounds.map(({ name }) => Number(group[name])));
  const seen = new Set(ranges.flat().filter(Boolean));
  if (seen.size < 2) return;
  const companies = await odoo.facts.companies();
  const names = [...seen].map((id) => companies.find((company) => company.id === id)?.name ?? `company ${id}`);
  const between = companies
    .filter(({ id }) => !seen.has(id) && ranges.some(([low = 0, high = 0]) => low < id && id < high))
    .map(({ name }) => `perhaps ${name}`);
  odoo.notes.add(
    `This adds up several companies: ${[...names, ...between].join(", ")}. Pass company for one, or group by company_id.`,
  );
}
