import { isObject, type JsonObject } from "../json.ts";
import { fieldOf } from "../odoo/schema.ts";
import { isWithheld } from "../policy/withheld.ts";
import type { Inspection } from "./inspection.ts";
import { attachmentContentRefusal, fieldRefusal } from "./paths.ts";

/** Strips withheld fields from a result of unknown shape, following relations to know whose fields it meets. */
export async function redact(inspection: Inspection, model: string, value: unknown, nested = false): Promise<unknown> {
  if (Array.isArray(value)) {
    const items = [];
    for (const item of value) items.push(await redact(inspection, model, item, nested));
    return items;
  }
  if (!isObject(value)) return value;
  const schema = await inspection.schema(model);
  const kept: [string, unknown][] = [];
  for (const [key, item] of Object.entries(value)) {
    const name = key.replace(/^default_/, "");
    const field = fieldOf(schema, name);
    const hidden = field
      ? field.type === "binary" ||
        (nested && attachmentContentRefusal(inspection, model, name)) ||
        (await fieldRefusal(inspection, model, field))
      : isWithheld(inspection.policy, model, name);
    const owner = field?.relation ?? model;
    const closed = holdsRecords(item) && inspection.verdictOn({ model: owner, operation: "read" }).verdict === "refuse";
    if (hidden || closed) inspection.withheld.add(key);
    else
      kept.push([
        key,
        holdsRecords(item) ? await redact(inspection, owner, item, nested || Boolean(field?.relation)) : item,
      ]);
  }
  return Object.fromEntries(kept) satisfies JsonObject;
}

function holdsRecords(value: unknown): boolean {
  return Array.isArray(value) ? value.some(holdsRecords) : isObject(value);
}
