import { isObject, type JsonObject } from "../json.ts";
import { supports } from "../odoo/compat/features.ts";
import { type Domain, leavesOf } from "../odoo/domain/tree.ts";
import { type Field, fieldOf, isTemporal, isToMany } from "../odoo/schema.ts";
import { ATTACHMENT_CONTENT } from "../policy/relations.ts";
import { refuse, unverifiable, type Verdict } from "../policy/verdict.ts";
import { isWithheld, withheldVerdict } from "../policy/withheld.ts";
import { inspectContext } from "./context.ts";
import { copyRefusal } from "./copies.ts";
import type { Inspection } from "./inspection.ts";
import { refuseRanking } from "./masked-text.ts";

/** Why this field may not be read, if so. A related field shows another field, so that one counts too. */
export async function fieldRefusal(
  inspection: Inspection,
  model: string,
  field: Field,
  followed = new Set<Field>(),
): Promise<Verdict | undefined> {
  if (isWithheld(inspection.policy, model, field.name)) return withheldVerdict(model, field.name);
  const copied = await copyRefusal(inspection, model, field);
  if (copied) return copied;
  if (await showsHistory(inspection, model, field.name)) {
    const why = "This Odoo writes changed values into messages, so their text is withheld while any field is.";
    return refuse("fields.withhold", why, "Leave the field out, or read the messages in Odoo itself.");
  }
  let owner = model;
  for (const name of field.related ?? []) {
    const verdict = inspection.verdictOn({ model: owner, operation: "read" });
    if (verdict.verdict === "refuse") return verdict;
    if (isWithheld(inspection.policy, owner, name) || (await showsHistory(inspection, owner, name)))
      return withheldVerdict(model, field.name);
    // A hop that this user's groups hide leaves only the names of the rest to go by.
    const hop = fieldOf(await inspection.schema(owner), name);
    if (hop && !followed.has(hop) && (await fieldRefusal(inspection, owner, hop, followed.add(hop)))) {
      return withheldVerdict(model, field.name);
    }
    owner = hop?.relation ?? owner;
  }
  return undefined;
}

/** From saas~19.3 a tracked field's old and new values are part of a message's text, a withheld field's too. */
async function showsHistory(inspection: Inspection, model: string, name: string): Promise<boolean> {
  const { policy, session } = inspection;
  if (model !== "mail.message" || !["body", "preview"].includes(name) || policy.fields.withhold.length === 0)
    return false;
  // This type of message came with the change, and gives away a series that has it earlier.
  const types = fieldOf(await inspection.schema(model), "message_type")?.choices ?? [];
  return types.some(([key]) => key === "tracking") || supports(await session.version(), "trackingInBody");
}

/** Steps from a relational field into its model, which must be readable. */
export function enter(inspection: Inspection, field: Field): string {
  if (!field.relation) inspection.stop(unverifiable(`a path through ${field.name}, which is not a relation`));
  inspection.require({ model: field.relation, operation: "read" });
  return field.relation;
}

/** Checks every hop of a path, and gives its last field. `nested` says that `model` was itself reached by a hop. */
export async function inspectPath(
  inspection: Inspection,
  model: string,
  path: string[],
  nested = false,
): Promise<Field> {
  const [name = "", ...rest] = path;
  if (isWithheld(inspection.policy, model, name)) inspection.stop(withheldVerdict(model, name));
  const field = await inspection.field(model, name);
  inspection.note(await fieldRefusal(inspection, model, field));
  if (nested) inspection.note(attachmentContentRefusal(inspection, model, name));
  // What follows a date or a set of properties is a part of that field, as in `date_order.month_number`.
  const isWhole = rest.length === 0 || (rest.length === 1 && (field.type === "properties" || isTemporal(field)));
  return isWhole ? field : inspectPath(inspection, enter(inspection, field), rest, true);
}

export async function inspectDomain(
  inspection: Inspection,
  model: string,
  domain: Domain,
  nested = false,
): Promise<void> {
  for (const leaf of leavesOf(domain)) {
    const field = await inspectPath(inspection, model, leaf.path.split("."), nested);
    if (leaf.type === "any") await inspectDomain(inspection, enter(inspection, field), leaf.domain, true);
    // Text compared with a relation is a search of the related model.
    else if (field.relation && [leaf.value].flat().some((value) => typeof value === "string")) enter(inspection, field);
  }
}

/** Checks sort, group and aggregate terms: `name desc`, `date:month`, `total:sum(amount)`, `__count`. */
export async function inspectTerms(inspection: Inspection, model: string, terms: unknown): Promise<void> {
  for (const text of [terms].flat(2).filter(Boolean)) {
    if (typeof text !== "string") inspection.stop(unverifiable("a sort, group or aggregate term that is not text"));
    for (const term of text.split(",")) {
      const [, name, inner] =
        /^\s*([\w.]+)(?::\w+(?:\((\w+)\))?)?(?:\s+(?:asc|desc))?(?:\s+nulls\s+(?:first|last))?\s*$/i.exec(term) ?? [];
      if (!name) inspection.stop(unverifiable("a sort, group or aggregate term of that form"));
      if (name === "__count" && !inner) continue;
      const field = await inspectPath(inspection, model, (inner ?? name).split("."));
      if (isToMany(field)) enter(inspection, field);
      if (field.type === "html" && inspection.policy.profile !== "full") refuseRanking(inspection, field);
    }
  }
}

/** The fields to ask Odoo for: those named (or all), less the withheld and the binary ones. */
export async function permittedFields(inspection: Inspection, model: string, names: unknown): Promise<string[]> {
  const asked = Array.isArray(names) && names.length > 0;
  if (!asked && names && !Array.isArray(names)) inspection.stop(unverifiable("fields that are not a list"));
  const permitted = ["id"];
  for (const name of asked ? names.map(String) : Object.keys((await inspection.schema(model)).fields)) {
    if (await isShown(inspection, model, name, false)) permitted.push(name);
    else if (asked) inspection.withheld.add(name);
  }
  return [...new Set(permitted)];
}

export async function permittedSpecification(
  inspection: Inspection,
  model: string,
  specification: unknown,
  nested = false,
): Promise<JsonObject> {
  if (!isObject(specification)) inspection.stop(unverifiable("a specification that is not an object"));
  const permitted: JsonObject = {};
  for (const [name, part] of Object.entries(specification)) {
    if (!(await isShown(inspection, model, name, nested))) {
      inspection.withheld.add(name);
      continue;
    }
    if (!isObject(part)) inspection.stop(unverifiable("a specification that is not an object"));
    const { fields, context, order, limit } = part;
    const field = await inspection.field(model, name);
    // The name of a linked record is part of the record that links to it.
    const nameOnly = field.type === "many2one" && isObject(fields) && Object.keys(fields).join() === "display_name";
    if (context !== undefined) inspectContext(inspection, context);
    if (order) await inspectTerms(inspection, enter(inspection, field), order);
    const below =
      fields === undefined || nameOnly
        ? fields
        : await permittedSpecification(inspection, enter(inspection, field), fields, true);
    permitted[name] = { fields: below, context, order, limit };
  }
  return permitted;
}

async function isShown(inspection: Inspection, model: string, name: string, nested: boolean): Promise<boolean> {
  if (isWithheld(inspection.policy, model, name)) return false;
  if (nested && attachmentContentRefusal(inspection, model, name)) return false;
  const field = await inspection.field(model, name);
  return field.type !== "binary" && !(await fieldRefusal(inspection, model, field));
}

/** An attachment that is reached through a relation may belong to any record. */
export function attachmentContentRefusal(inspection: Inspection, model: string, name: string): Verdict | undefined {
  if (model !== "ir.attachment" || !ATTACHMENT_CONTENT.includes(name) || inspection.policy.profile === "full") return;
  const why = "An attachment's content cannot be reached through another record.";
  return refuse("attachment.path", why, "Read ir.attachment itself, by id.");
}

/** A method that is handed a relation's name may well read the related records. */
export async function inspectNamedField(inspection: Inspection, model: string, path: string): Promise<void> {
  const field = await inspectPath(inspection, model, path.split("."));
  if (field.relation) enter(inspection, field);
}
