import { Failure } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import { equivalentOf } from "../odoo/compat/equivalents.ts";
import { supports } from "../odoo/compat/features.ts";
import {
  type Condition,
  type Domain,
  EVERYTHING,
  leavesOf,
  NOTHING,
  type Operator,
  parseDomain,
  toOdooDomain,
} from "../odoo/domain/tree.ts";
import { isToMany } from "../odoo/schema.ts";
import type { Named } from "../odoo/session.ts";
import { checkCondition, condition, requireNamed } from "./conditions.ts";
import type { Hop, Model } from "./model.ts";
import { ownedBy } from "./owners.ts";
import type { Reference } from "./resolve.ts";
import { isEmpty } from "./scalars.ts";
import { idsShownWith } from "./shown-names.ts";

const MAX_IDS = 10_000;
const ARCHIVED_TOO = { active_test: false };

/**
 * Checks a filter against the schema, and rewrites it so that it means the same on every version.
 * Negation is pushed down to the conditions, because versions disagree on what `!` does to empty values and paths.
 */
export async function checkDomain(
  model: Model,
  domain: Domain,
  context: JsonObject = {},
  negated = false,
): Promise<Domain> {
  if (domain.type === "not") return checkDomain(model, domain.part, context, !negated);
  if ("parts" in domain) {
    const parts: Domain[] = [];
    for (const part of domain.parts) parts.push(await checkDomain(model, part, context, negated));
    return { type: (domain.type === "and") === negated ? "or" : "and", parts };
  }
  const equivalent = domain.type === "condition" && (await equivalentFilter(model, domain));
  if (equivalent) return checkDomain(model, equivalent, context, negated);

  // One hop at a time, so that all conditions made from one hold for the same related record.
  const [name = "", ...rest] = model.expand(domain.path.split("."));
  const hop = { model, field: await model.field(name) };
  requireSearchable(hop);
  if (rest.length > 0) return checkAny(hop, { ...domain, path: rest.join(".") }, context, negated);
  if (domain.type === "condition") return byComplement(hop, await checkCondition(hop, domain, negated));
  return checkAny(hop, domain.domain, context, negated !== domain.negated);
}

/** The same condition in the fields of a version that lacks this one. */
async function equivalentFilter(model: Model, { path, operator, value }: Condition): Promise<Domain | undefined> {
  if (path === "display_name" && operator === "ilike" && typeof value === "string" && !model.find(path)?.searchable) {
    return withQuery(model, EVERYTHING, value, ARCHIVED_TOO);
  }
  const { filters, owner } = (!model.find(path) && equivalentOf(model.odoo.version, model.name, path)) || {};
  const values = [value].flat();
  if (values.length === 0 || !["=", "in", "!=", "not in"].includes(operator)) return undefined;
  let part: Domain | undefined;
  if (owner && !values.includes(true)) {
    const references = values.map((item) => (isEmpty(item) ? false : (item as Reference)));
    part = await ownedBy(model, owner, references);
  } else if (filters && values.every((item) => Object.hasOwn(filters, String(item)))) {
    part = { type: "or", parts: values.map((item) => parseDomain(filters[String(item)])) };
  }
  return part && (operator === "!=" || operator === "not in") ? { type: "not", part } : part;
}

/** Narrows a checked filter to the records whose name, code or the like contains `query`. */
export async function withQuery(model: Model, domain: Domain, query: string, context: JsonObject): Promise<Domain> {
  await requireNamed(model);
  const shown = await idsShownWith(model, query, domain, context);
  if (supports(model.odoo.version, "searchByDisplayName") && model.find("display_name")?.searchable) {
    const named = condition("display_name", "ilike", query);
    const either: Domain = { type: "or", parts: [named, condition("id", "in", shown)] };
    return { type: "and", parts: [domain, shown.length > 0 ? either : named] };
  }
  const args = [query, toOdooDomain(domain), "ilike", MAX_IDS + 1];
  const ids = (await model.read<Named[]>("name_search", { args, context })).map(([id]) => id);
  return { type: "and", parts: [domain, condition("id", "in", requireFew([...new Set([...ids, ...shown])], model))] };
}

/** For an empty result: says so if archived records would have matched. */
export async function noteArchived(model: Model, given: Domain, query?: string): Promise<void> {
  const active = model.find("active") ?? model.find("x_active");
  if (!active || leavesOf(given).some(({ path }) => path === active.name)) return;
  const context = ARCHIVED_TOO;
  const checked = await checkDomain(model, given, context);
  const args = [toOdooDomain(query ? await withQuery(model, checked, query, context) : checked)];
  const hidden = await model.read<number>("search_count", { args, context });
  const match = hidden > 1 ? "records match" : "record matches";
  if (hidden > 0) model.odoo.notes.add(`${hidden} archived ${match}. Pass archived: true to see them.`);
}

/** Before Odoo 19, a condition on such a field is ignored without a word. */
function requireSearchable({ model, field }: Hop): void {
  if (field.searchable) return;
  throw new Failure(
    "invalid",
    `${model.nameOf(field)} of ${model.name} is computed on the fly, and Odoo cannot filter by it.`,
    "Filter on the stored fields behind it (odoo_describe marks the others), or read it and pick the rows yourself.",
  );
}

async function checkAny(hop: Hop, inner: Domain, context: JsonObject, negated: boolean): Promise<Domain> {
  const { model, field } = hop;
  const related = await model.related(field);
  const domain = await checkDomain(related, inner, context);
  if (negated && isToMany(field)) {
    model.odoo.notes.add(
      `Of ${model.nameOf(field)}, only what this user may see was looked at: a record that seems to have none may have some.`,
    );
  }
  const dotted = negated ? undefined : prefixed(field.name, domain, isToMany(field));
  if (dotted) return dotted;
  if (supports(model.odoo.version, "anyOperator") && !isSearchedByCode(hop)) {
    return { type: "any", path: field.name, negated, domain };
  }
  const inverse = related.find(field.inverse ?? "");
  // Lines with no owner are left out, for the reason given at `byComplement`.
  const parts = inverse?.stored ? [domain, condition(inverse.name, "!=", false)] : [domain];
  const ids = await idsOf(related, { type: "and", parts }, isToMany(field) ? context : ARCHIVED_TOO);
  // Older versions read an empty list as "has none" on some kinds of relation.
  if (ids.length === 0) return negated ? EVERYTHING : NOTHING;
  const among = condition(field.name, negated ? "not in" : "in", ids);
  return isSearchedByCode(hop) ? byComplement(hop, among) : among;
}

/** A computed list, such as an order's invoices, whose search method is handed the operator as it is. */
function isSearchedByCode({ model, field }: Hop): boolean {
  return isToMany(field) && !field.stored && !field.related && !supports(model.odoo.version, "negatedSearchMethods");
}

/**
 * Asks for "has none of these" as "is not one of the records that have them". Older versions get it wrong in two ways:
 * search methods read it as "has another", and on a one2many a single line with no owner puts a NULL into SQL's
 * NOT IN, which then matches nothing.
 */
async function byComplement(hop: Hop, domain: Domain): Promise<Domain> {
  const { model, field } = hop;
  const byCode = isSearchedByCode(hop);
  if (!byCode && (field.type !== "one2many" || supports(model.odoo.version, "anyOperator"))) return domain;
  if ("parts" in domain) {
    const parts: Domain[] = [];
    for (const part of domain.parts) parts.push(await byComplement(hop, part));
    return { type: domain.type, parts };
  }
  let opposite = domain.type === "not" ? domain.part : undefined;
  if (domain.type === "condition" && domain.operator.startsWith("not ")) {
    opposite = { ...domain, operator: domain.operator.slice(4) as Operator };
  } else if (domain.type === "condition" && domain.operator === "=" && byCode) opposite = { ...domain, operator: "!=" };
  return opposite ? condition("id", "not in", await idsOf(model, opposite, ARCHIVED_TOO)) : domain;
}

export async function idsOf(model: Model, domain: Domain, context: JsonObject): Promise<number[]> {
  const args = [toOdooDomain(domain), 0, MAX_IDS + 1, "id"];
  return requireFew(await model.read<number[]>("search", { args, context }), model);
}

/** The same filter in dotted paths, where that keeps its meaning. Of several lines, different ones could meet each part of an `and`. */
function prefixed(prefix: string, domain: Domain, toMany: boolean): Domain | undefined {
  if (domain.type === "condition") return { ...domain, path: `${prefix}.${domain.path}` };
  if (!("parts" in domain) || domain.parts.length === 0) return undefined;
  if (toMany && domain.type === "and" && domain.parts.length > 1) return undefined;
  const parts = domain.parts.map((part) => prefixed(prefix, part, toMany));
  return parts.every((part) => part !== undefined) ? { type: domain.type, parts } : undefined;
}

function requireFew(ids: number[], model: Model): number[] {
  if (ids.length <= MAX_IDS) return ids;
  throw new Failure(
    "too_large",
    `On Odoo ${model.odoo.version.name} this filter needs a list of ${model.name} records, and over ${MAX_IDS} match.`,
    "Narrow that part of the filter.",
  );
}
