import { Failure } from "../failure.ts";
import { supports } from "../odoo/compat/features.ts";
import { type Domain, type Nested, toOdooDomain } from "../odoo/domain/tree.ts";
import { isToMany } from "../odoo/schema.ts";
import type { Named } from "../odoo/session.ts";
import { checkCondition, condition } from "./conditions.ts";
import type { Model, Path } from "./model.ts";

const MAX_IDS = 10_000;

/**
 * Checks a filter against the schema, and rewrites it so that it means the same on every version.
 * Negation is pushed down to the conditions, because versions disagree on what `!` does to empty values and paths.
 */
export async function checkDomain(model: Model, domain: Domain, negated = false): Promise<Domain> {
  if (domain.type === "not") return checkDomain(model, domain.part, !negated);
  if ("parts" in domain) {
    const parts: Domain[] = [];
    for (const part of domain.parts) parts.push(await checkDomain(model, part, negated));
    return { type: (domain.type === "and") === negated ? "or" : "and", parts };
  }
  const path = await model.path(domain.path);
  requireSearchable(path);
  const [first, second] = path.hops;
  if (domain.type === "condition" && !second) return checkCondition(path, domain, negated);
  if (!first || !second) return checkAny(path, domain as Nested, negated);
  // One hop at a time, so that all conditions made from one hold for the same related record.
  const inner = { ...domain, path: domain.path.slice(domain.path.indexOf(".") + 1) };
  const hop = await model.path(first.field.name);
  return checkAny(hop, { type: "any", path: hop.odooPath, negated: false, domain: inner }, negated);
}

/** Narrows a checked filter to the records whose name, code or the like contains `query`. */
export async function withQuery(
  model: Model,
  domain: Domain,
  query: string,
  context: Record<string, unknown>,
): Promise<Domain> {
  if (supports(model.odoo.version, "searchByDisplayName") && model.find("display_name")?.searchable) {
    return { type: "and", parts: [domain, condition("display_name", "ilike", query)] };
  }
  if (!model.find("name") && !model.find("x_name") && (await matchesAnything(model, context))) {
    throw new Failure("invalid", `${model.name} has no name to search by.`, "Filter on its fields with domain.");
  }
  const args = [query, toOdooDomain(domain), "ilike", MAX_IDS + 1];
  const ids = (await model.read<Named[]>("name_search", { args, context })).map(([id]) => id);
  return { type: "and", parts: [domain, condition("id", "in", requireFew(ids, model))] };
}

/** A model with no name field ignores the text of a name search. */
async function matchesAnything(model: Model, context: Record<string, unknown>): Promise<boolean> {
  const args = [crypto.randomUUID(), [], "ilike", 1];
  return (await model.read<Named[]>("name_search", { args, context })).length > 0;
}

/** Before Odoo 19, a condition on such a field is ignored without a word. */
function requireSearchable({ hops }: Path): void {
  const hop = hops.find(({ field }) => !field.searchable);
  if (!hop) return;
  throw new Failure(
    "invalid",
    `${hop.model.nameOf(hop.field)} of ${hop.model.name} is computed on the fly, and Odoo cannot filter by it.`,
    "Filter on the stored fields behind it (odoo_describe marks the others), or read it and pick the rows yourself.",
  );
}

async function checkAny(path: Path, nested: Nested, outerNegation: boolean): Promise<Domain> {
  const related = await path.model.related(path.field);
  const domain = await checkDomain(related, nested.domain);
  const negated = nested.negated !== outerNegation;
  const name = path.odooPath;
  const dotted = negated ? undefined : prefixed(name, domain, isToMany(path.field));
  if (dotted) return dotted;
  if (supports(related.odoo.version, "anyOperator")) return { type: "any", path: name, negated, domain };
  const context = isToMany(path.field) ? {} : { active_test: false };
  const ids = await related.read<number[]>("search", { args: [toOdooDomain(domain), 0, MAX_IDS + 1, "id"], context });
  return condition(name, negated ? "not in" : "in", requireFew(ids, related));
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
