import { Failure, failedWith } from "../../failure.ts";
import type { JsonObject } from "../../json.ts";
import type { OdooCall } from "../../odoo/methods.ts";
import type { Named, Row } from "../../odoo/session.ts";
import type { ViewButton } from "../../odoo/views.ts";
import type { Model } from "../model.ts";
import { type Choice, oneAtATime } from "./choose.ts";
import { WIZARD_BUTTONS, WIZARD_CONTEXTS } from "./known.ts";
import { formLayout, overlay } from "./layout.ts";
import type { Wizard } from "./wizard.ts";

const WINDOW = "ir.actions.act_window";
export const SERVER_ACTION = "ir.actions.server";

const LOOKUPS = [
  `${WINDOW} search_read`,
  `${SERVER_ACTION} search`,
  `${SERVER_ACTION} exists`,
  `${SERVER_ACTION} get_external_id`,
  "ir.model.data check_object_reference",
];

export function isActionLookup({ model, method }: OdooCall): boolean {
  return LOOKUPS.includes(`${model} ${method}`);
}

type Behind = Pick<Wizard, "model" | "context" | "viewId"> | { serverAction: number };

/** The wizard or the server action behind a button of type "action". */
export async function actionBehind(model: Model, { button, entry }: Choice, context: JsonObject): Promise<Behind> {
  if (entry?.isServerAction) return { serverAction: entry.id };
  const id = await actionIdOf(model, button);
  const args = [[["id", "=", id]], ["res_model", "context", "target", "view_id"]];
  const [action] = (await lookUp<Row[]>(model, { model: WINDOW, method: "search_read", args })) ?? [];
  if (action?.target === "new") {
    // Register Payment, before Odoo 13, would pay the first invoice alone.
    const takesOne = /\bactive_id\b/.test(String(action.context)) && !/\bactive_ids\b/.test(String(action.context));
    if (takesOne && !entry && [context.active_ids].flat().length > 1) throw oneAtATime(button.label);
    const viewId = action.view_id ? (action.view_id as Named)[0] : undefined;
    return { model: String(action.res_model), context: overlay(context, action.context), viewId };
  }
  if (action)
    throw new Failure("invalid", `${button.label} only opens a list of ${action.res_model}.`, "Use odoo_search_read.");
  const english =
    model.odoo.context.lang === "en_US" ? [button] : (await formLayout(model, false, { lang: "en_US" })).buttons;
  const label = english.find(({ name }) => name === button.name)?.label ?? "";
  const known = WIZARD_BUTTONS.find((own) => own.model === model.name && own.label.test(label));
  if (known) return { model: known.wizard, context: overlay(context, WIZARD_CONTEXTS[known.wizard]) };
  if (id && !entry && (await isServerAction(model, id))) return { serverAction: id };
  const fix = "If it prints, use odoo_report. If it opens a wizard, pass the wizard's model name as action.";
  throw new Failure("invalid", `Odoo does not tell this user what ${button.label} opens.`, fix);
}

/** A view names an action by its id or by its external id. 0 if this user cannot look the latter up. */
async function actionIdOf(model: Model, { name }: ViewButton): Promise<number> {
  if (!name.includes(".")) return Number(name) || 0;
  const call = { model: "ir.model.data", method: "check_object_reference", args: name.split(".") };
  return (await lookUp<[string, number | false]>(model, call))?.[1] || 0;
}

/** Only administrators can search server actions, and on Odoo 19 `exists` is private. Anyone gets an external id. */
async function isServerAction(model: Model, id: number): Promise<boolean> {
  const ask = <T>(call: Omit<OdooCall, "model">) => lookUp<T>(model, { model: SERVER_ACTION, ...call });
  const found =
    (await ask<number[]>({ method: "search", args: [[["id", "=", id]]] })) ??
    (await ask<number[]>({ method: "exists", ids: [id] }));
  if (found) return found.length > 0;
  return Boolean((await ask<Record<number, string>>({ method: "get_external_id", ids: [id] }))?.[id]);
}

/** Nothing, where Odoo does not answer this user. */
function lookUp<T>({ odoo }: Model, call: OdooCall): Promise<T | undefined> {
  return odoo.guard.read<T>(call).catch((error: unknown) => {
    if (failedWith(error, "access", "invalid")) return undefined;
    throw error;
  });
}
