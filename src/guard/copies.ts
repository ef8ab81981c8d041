import { everyFieldName } from "../odoo/compat/names.ts";
import { type Field, fieldOf } from "../odoo/schema.ts";
import type { Verdict } from "../policy/verdict.ts";
import { fieldIn, withheldByDocument, withheldVerdict } from "../policy/withheld.ts";
import type { Inspection } from "./inspection.ts";

/** A name depends on much that it shows only on request, and nothing works without it. */
const NAMES = ["name", "display_name", "complete_name"];
/** It exists only to be searched, and so declares nothing. */
const UNDECLARED = new Map([["phone_mobile_search", ["phone", "mobile"]]]);

/** Refuses a value that Odoo makes from a field that the policy document withholds, as `phone_sanitized` from `phone`. */
export async function copyRefusal(inspection: Inspection, model: string, field: Field): Promise<Verdict | undefined> {
  if (!(await copiesWithheld(inspection, model, field))) return undefined;
  const why = `Odoo makes ${field.name} of ${model} from a field that the policy withholds, so it is withheld too.`;
  return { ...withheldVerdict(model, field.name), why };
}

async function copiesWithheld(
  inspection: Inspection,
  model: string,
  field: Field,
  followed = new Set<Field>(),
): Promise<boolean> {
  const { withhold } = inspection.policy.fields;
  if (withhold.length === 0 || NAMES.includes(field.name) || followed.has(field)) return false;
  followed.add(field);
  for (const path of field.madeFrom ?? UNDECLARED.get(field.name) ?? []) {
    const hops = path.split(".");
    const name = hops.pop() ?? "";
    // Another model's schema costs a request, so it is loaded only for a name that is listed.
    if (hops.length > 0 && !withhold.some((entry) => fieldIn(entry) === name)) continue;
    let owner = model;
    for (const hop of hops) owner = fieldOf(await inspection.schema(owner), hop)?.relation ?? owner;
    const names = everyFieldName(owner, name);
    if (withheldByDocument(inspection.policy, owner).some(({ field: own }) => names.includes(own))) return true;
    const source = hops.length === 0 && fieldOf(await inspection.schema(model), name);
    if (source && (await copiesWithheld(inspection, model, source, followed))) return true;
  }
  return false;
}
