import { isObject, type JsonObject } from "../json.ts";
import { isAllowedContextKey } from "../policy/context.ts";
import { refuse, unverifiable } from "../policy/verdict.ts";
import type { Inspection } from "./inspection.ts";

/** Refuses keys that are not on the allowlist. For a change, gives the `default_<field>` keys as values. */
export function inspectContext(inspection: Inspection, context: unknown, use: "read" | "write" = "read"): JsonObject {
  if (!isObject(context)) inspection.stop(unverifiable("a context that is not an object"));
  const defaults: JsonObject = {};
  for (const [key, value] of Object.entries(context)) {
    if (isAllowedContextKey(key)) continue;
    if (use === "write" && key.startsWith("default_") && (value === null || typeof value !== "object")) {
      defaults[key.slice("default_".length)] = value;
      continue;
    }
    const why = `The context key ${/^\w{1,64}$/.test(key) ? `${key} ` : ""}is not on the allowlist.`;
    inspection.stop(refuse("context", why, "Leave it out of the context."));
  }
  // A wizard does its work on the active records.
  if (context.active_model) inspection.require({ model: String(context.active_model), operation: use });
  return defaults;
}
