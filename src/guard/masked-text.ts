import { matchesLike } from "../odoo/domain/like.ts";
import { type Condition, type Domain, toOdooDomain } from "../odoo/domain/tree.ts";
import type { Field } from "../odoo/schema.ts";
import { isPlainWords } from "../policy/plain-words.ts";
import { refuse } from "../policy/verdict.ts";
import { MASK, maskTokens, TOKEN_SIGNS } from "../policy/withheld.ts";
import type { Inspection } from "./inspection.ts";

const MAX_TEXTS = 300;
const LINK_NAME = /(^|_)(url|link|website|location)$/;

/**
 * A filter that saw more than a result shows would spell a masked token out, one guess at a time. This gives the
 * domain that finds what the caller's would find if Odoo held the masked texts. Its paths must have been inspected.
 */
export async function onMaskedText(
  inspection: Inspection,
  model: string,
  domain: Domain,
  beside: Domain[] = [],
): Promise<Domain> {
  if (inspection.policy.profile === "full") return domain;
  if (domain.type === "not") return { ...domain, part: await onMaskedText(inspection, model, domain.part, beside) };
  if (domain.type === "any") {
    const { field } = await endOf(inspection, model, domain.path.split("."));
    return { ...domain, domain: await onMaskedText(inspection, field.relation ?? "", domain.domain) };
  }
  if (domain.type === "condition") return maskCondition(inspection, model, domain, beside);
  const narrowing = domain.type === "and" ? [...beside, ...domain.parts.filter(isExact)] : beside;
  const parts: Domain[] = [];
  for (const part of domain.parts) parts.push(await onMaskedText(inspection, model, part, narrowing));
  return { ...domain, parts };
}

/** Sorting such a text beside one's own notes would give it away too. */
export function refuseRanking(inspection: Inspection, { name }: Field): never {
  const why = `${name} can hold links with access tokens, so records cannot be ranked by it.`;
  return inspection.stop(refuse("masked_text", why, 'Search it with "ilike", and sort by another field.'));
}

const isExact = (part: Domain) => part.type === "condition" && ["=", "in"].includes(part.operator);

async function maskCondition(
  inspection: Inspection,
  model: string,
  condition: Condition,
  beside: Domain[],
): Promise<Domain> {
  const { operator, value } = condition;
  const isRanking = /^[<>]/.test(operator);
  if (!isRanking && !operator.endsWith("like")) return condition;
  const path = condition.path.split(".");
  const { owner, field } = await endOf(inspection, model, path);
  if (!(["html", "text"].includes(field.type) || (field.type === "char" && LINK_NAME.test(field.name))))
    return condition;
  if (isRanking) refuseRanking(inspection, field);
  if (!value) return condition;

  const positive = { ...condition, path: field.name, operator: operator.replace("not ", "") } as Condition;
  const hidden = await matchedByTokenAlone(inspection, owner, positive, path.length === 1 ? beside : []);
  if (hidden.length === 0) return condition;
  const idPath = [...path.slice(0, -1), "id"].join(".");
  const among = (ids: number[]): Condition => ({ type: "condition", path: idPath, operator: "in", value: ids });
  if (operator.startsWith("not ")) return { type: "or", parts: [condition, among(hidden)] };
  if (path.length === 1) return { type: "and", parts: [condition, { type: "not", part: among(hidden) }] };
  // Both conditions must hold of one related record, which a path cannot say.
  const found = await inspection.lookUp(owner, [...toOdooDomain(positive), ["id", "not in", hidden]], ["id"]);
  return among(found.map(({ id }) => id));
}

async function matchedByTokenAlone(inspection: Inspection, model: string, condition: Condition, beside: Domain[]) {
  const { path: name, operator, value } = condition;
  const signs = TOKEN_SIGNS.map((sign): Condition => ({ ...condition, operator: "ilike", value: sign }));
  const domain = toOdooDomain({ type: "and", parts: [...beside, condition, { type: "or", parts: signs }] });
  const rows = await inspection.lookUp(model, domain, [name], MAX_TEXTS + 1);
  if (rows.length > MAX_TEXTS) {
    if (isPlainWords(String(value))) return [];
    const why = `This filter on ${name} matches over ${MAX_TEXTS} texts with access tokens, and may match the tokens.`;
    inspection.stop(refuse("masked_text", why, "Search for a longer text, or name the record by model and res_id."));
  }
  const isHidden = (text: string) => {
    const masked = maskTokens(inspection.policy, text);
    return masked !== text && !matchesLike(masked.replaceAll(MASK, "\0"), operator, String(value));
  };
  return rows.filter((row) => isHidden(String(row[name]))).map(({ id }) => id);
}

async function endOf(
  inspection: Inspection,
  model: string,
  [name = "", ...rest]: string[],
): Promise<{ owner: string; field: Field }> {
  const field = await inspection.field(model, name);
  return field.relation && rest.length > 0 ? endOf(inspection, field.relation, rest) : { owner: model, field };
}
