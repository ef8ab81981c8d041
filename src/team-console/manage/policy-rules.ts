import * as z from "zod";
import type { FailureBody } from "../../failure.ts";
import type { JsonObject } from "../../json.ts";
import type { Fields } from "../../pages/browser.ts";
import { lines, mistake } from "../../pages/form-input.ts";
import type { ModelRule, Policy } from "../../policy/document.ts";

export const FORM_OPERATIONS = ["read", "create", "write", "unlink", "call"] as const;
export const CHANGES = FORM_OPERATIONS.filter((operation) => operation !== "read");
/** The choice that stands for a list of methods, which only the JSON can edit. */
export const KEEP = "keep";

const SETTINGS = new Map<string, boolean | "approve">([
  ["true", true],
  ["false", false],
  ["approve", "approve"],
]);

export type Document = Partial<Pick<Policy, "models" | "fields" | "tools" | "approval">>;

/** The form has a row for each rule, and an empty one after them. */
export function rowsOf({ models = {} }: Document): [model: string, rule: ModelRule][] {
  return [...Object.entries(models), ["", {}]];
}

/** The document with the form's fields laid over it. Whatever the form has no field for stays as it is. */
export function applyForm(document: Document, field: Fields): JsonObject {
  const models = new Map<string, JsonObject>();
  for (const [row, [was, rule]] of rowsOf(document).entries()) {
    if (field.all.has(`remove_${row}`)) continue;
    const model = field(`model_${row}`).trim();
    const edited = applyRow(rule, (name) => field(`${name}_${row}`).trim());
    const isEmpty = Object.keys(edited).length === 0;
    if (!was && !model && isEmpty) continue;
    const wrong = (message: string, fix: string) => mistake(`model_${row}`, message, fix);
    if (!model) throw wrong("This rule has no model.", "Name one, or remove the rule.");
    if (!was && isEmpty) throw wrong("This rule says nothing.", "Choose what to allow, hold or refuse.");
    if (models.has(model)) throw wrong(`There is already a rule for ${model}.`, "Change that one.");
    models.set(model, edited);
  }
  const bulk = field("bulk_over").trim();
  return {
    ...document,
    models: Object.fromEntries(models),
    fields: { ...document.fields, withhold: lines(field("withhold")) },
    tools: { ...document.tools, disabled: field.all.getAll("disabled") },
    approval: {
      ...document.approval,
      bulk_over: bulk ? Number(bulk) : null,
      second_person: field.all.has("second_person"),
    },
  };
}

function applyRow(rule: ModelRule, field: (name: string) => string): JsonObject {
  const edited: JsonObject = { ...rule, reason: field("reason") || undefined, expires: field("expires") || undefined };
  for (const operation of FORM_OPERATIONS) {
    if (field(operation) !== KEEP) edited[operation] = SETTINGS.get(field(operation));
  }
  if (field("readonly")) for (const operation of CHANGES) edited[operation] = false;
  return Object.fromEntries(Object.entries(edited).filter(([, value]) => value !== undefined));
}

/** The field that holds a place in the document, such as `policy.models["hr.*"].read`. */
export function fieldAt(failure: FailureBody, field: Fields): string | undefined {
  const place = String(failure.place);
  for (let row = 0; field.all.has(`model_${row}`); row++) {
    const own = z.core.toDotPath(["policy", "models", field(`model_${row}`).trim()]);
    if (field.all.has(`remove_${row}`)) continue;
    if (place === own) return `${failure.code === "reason_required" ? "reason" : "model"}_${row}`;
    if (place.startsWith(`${own}.`)) return `${place.slice(own.length + 1)}_${row}`;
  }
  return /^policy\.\w+\.(\w+)/.exec(place)?.[1];
}
