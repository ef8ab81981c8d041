import type { JsonObject } from "../json.ts";
import { type Domain, EVERYTHING, leavesOf } from "../odoo/domain/tree.ts";
import type { Named } from "../odoo/session.ts";
import { condition } from "./conditions.ts";
import { checkDomain, idsOf } from "./domain.ts";
import { fetchGroups } from "./groups/fetch.ts";
import { ROW_COUNT } from "./groups/request.ts";
import type { Model } from "./model.ts";
import { isPerCompany, ownCompanyField, workingIn } from "./per-company.ts";
import type { Column } from "./selection.ts";
import { noteCompany } from "./table.ts";

/** A checked filter that judges each record by the values of its own company, which are the ones that are shown. */
export async function checkSearch(model: Model, given: Domain, context: JsonObject): Promise<Domain> {
  const domain = await checkDomain(model, given, context);
  const columns = await perCompanyPaths(model, domain);
  noteCompany(model, columns);
  const field = ownCompanyField(model);
  if (columns.length === 0 || !field?.groupable) return domain;
  const { company, companyIds } = model.odoo.user;
  const groups = await fetchGroups(model, {
    domain: EVERYTHING,
    groupby: [field.name],
    aggregates: [ROW_COUNT],
    sorts: [],
    limit: companyIds.length + 1000,
    context: { active_test: false },
  });
  const owners = groups.map(({ keys: [key] }) => (key as Named | undefined)?.[0]);
  const others = companyIds.filter((id) => id !== company[0] && owners.includes(id));
  if (others.length === 0) return domain;
  const ids: number[][] = [];
  for (const owner of others) {
    const owned: Domain = { type: "and", parts: [condition(field.name, "=", owner), domain] };
    ids.push(await idsOf(model, owned, { ...context, ...workingIn(model, owner) }));
  }
  const here: Domain = { type: "and", parts: [condition(field.name, "not in", others), domain] };
  return { type: "or", parts: [here, condition("id", "in", ids.flat())] };
}

async function perCompanyPaths(model: Model, domain: Domain): Promise<Column[]> {
  const columns: Column[] = [];
  for (const leaf of leavesOf(domain)) {
    const path = await model.path(leaf.path);
    const index = path.hops.findIndex((hop) => isPerCompany(hop.model, hop.field));
    if (index >= 0) columns.push({ name: leaf.path, hops: path.hops.slice(0, index + 1) });
    else if (leaf.type === "any")
      columns.push(...(await perCompanyPaths(await path.model.related(path.field), leaf.domain)));
  }
  return columns;
}
