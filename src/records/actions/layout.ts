import { Failure } from "../../failure.ts";
import { isObject, type JsonObject } from "../../json.ts";
import { supports } from "../../odoo/compat/features.ts";
import { evaluate } from "../../odoo/python-expression.ts";
import { type Layout, parseLayout, type RawView, type Views } from "../../odoo/views.ts";
import type { Model } from "../model.ts";
import { withoutDetours } from "./known.ts";

export async function requireViews(model: Model): Promise<Views> {
  const views = await model.views();
  if (!views.unavailable) return views;
  const message = `Odoo ${model.odoo.version.name} sends its forms over XML-RPC only to administrators, so their buttons are unknown.`;
  throw new Failure("unavailable", message, "The operator must let the tenant use JSON-RPC.");
}

/** A form other than the cached one: by its id, or in another language. */
export async function formLayout(model: Model, viewId: number | false, context?: JsonObject): Promise<Layout> {
  const method = supports(model.odoo.version, "getViews") ? "get_views" : "load_views";
  const reply = await model.read<Record<string, { form?: RawView } | undefined>>(method, {
    args: [[[viewId, "form"]], { toolbar: true }],
    context,
  });
  return parseLayout((reply.views ?? reply.fields_views)?.form);
}

export function activeContext(model: Model, ids: number[]): JsonObject {
  return { active_model: model.odooName, active_id: ids[0], active_ids: ids };
}

/** A button's or an action's own context, which can be Python text, on top of the one that it was reached in. */
export function overlay(base: JsonObject, own: unknown, record: JsonObject = {}): JsonObject {
  const added = typeof own === "string" ? evaluate(own, { ...record, ...base, context: base }) : own;
  return withoutDetours({ ...base, ...(isObject(added) && withoutDetours(added)) });
}
