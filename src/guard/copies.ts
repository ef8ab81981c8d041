import { everyFieldName } from "../odoo/compat/names.ts";
import { type Field, fieldOf } from "../odoo/schema.ts";
import { fieldIn, withheldByDocument } from "../policy/withheld.ts";
import type { Inspection } from "./inspection.ts";

/** A name depends on much that it shows only on request, and nothing works without it. */
const NAMES = ["name", "display_name", "complete_name"];
/** It exists only to be searched, and so declares nothing. */
const UNDECLARED = new Map([["phone_mobile_search", ["phone", "mobile"]]]);

/** Whether Odoo makes this text from a field that the policy document withholds, as `phone_sanitized` from `phone`. */
export async function copiesWithheld(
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
