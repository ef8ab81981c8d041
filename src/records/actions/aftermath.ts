import { failedWith } from "../../failure.ts";
import { isObject, type JsonObject } from "../../json.ts";
import { isToMany } from "../../odoo/schema.ts";
import type { Row } from "../../odoo/session.ts";
import { QUIET_NOTES } from "../../policy/context.ts";
import { fitting, RESULT_BYTES } from "../budget.ts";
import { type Delivery, deliveryOf, NOTIFICATIONS, unreached } from "../delivery.ts";
import type { Model } from "../model.ts";
import type { Odoo } from "../odoo.ts";
import { readFields } from "../read-fields.ts";
import { presentFields } from "../undo/snapshot.ts";
import { overlay } from "./layout.ts";

/** Each record before and after a press. */
export type Compared = [old: Row, now: Row][];

const reached = (compared: Compared, state: string) =>
  compared.filter(([old, now]) => old.state !== state && now.state === state).map(([, now]) => now);

/** The rest of a press's report does not depend on what this user may not see. */
function ifClosed(error: unknown): never[] {
  if (failedWith(error, "access", "policy")) return [];
  throw error;
}

/** What became of the mail that a press wrote. Unless mailing was its purpose, only failures are of interest. */
export async function mailOf({ odoo }: Model, compared: Compared, isMailing: boolean): Promise<Delivery[] | undefined> {
  const messages = compared.flatMap(([old, now]) => {
    const earlier = new Set(old.message_ids as number[] | undefined);
    return ((now.message_ids ?? []) as number[]).filter((id) => !earlier.has(id));
  });
  odoo.guard.follow(NOTIFICATIONS);
  const mayLook = messages.length > 0 && odoo.mayRead(NOTIFICATIONS);
  const delivery = (mayLook && (await deliveryOf(odoo, messages).catch(ifClosed))) || [];
  if (isMailing && delivery.length === 0)
    odoo.notes.add("Odoo shows no mail as delivered: it may be queued, or there was none. Do not say that it arrived.");
  const failed = new Set(unreached(delivery));
  const failedFirst = [true, false].flatMap((isFailed) => delivery.filter(([name]) => failed.has(name) === isFailed));
  const isTelling = failed.size > 0 || (isMailing && delivery.length > 0);
  return isTelling ? fitting(failedFirst, (entry) => entry, RESULT_BYTES / 8) : undefined;
}

const MAX_CREDITED = 20;

/** The invoices behind credit notes that have just been posted, with what is still owed on them. */
export async function creditedBy(model: Model, compared: Compared): Promise<JsonObject[] | undefined> {
  const posted = model.name === "account.move" ? reached(compared, "posted") : [];
  const ids = [...new Set(posted.flatMap((row) => (row.reversed_entry_id as Row | undefined)?.id ?? []))];
  if (ids.length === 0) return undefined;
  const names = ["amount_residual", "payment_state"];
  const fields = ["display_name", ...names].map((name) => model.find(name));
  const rows = await readFields(model, ids.slice(0, MAX_CREDITED), fields).catch(ifClosed);
  const shown = (row: Row) =>
    presentFields(
      model,
      row,
      Object.keys(row).filter((name) => names.includes(name)),
    );
  return rows.map((row) => ({ id: row.id, name: row.display_name, ...shown(row) }));
}

/** Odoo sends a text message only for a delivery to a customer, when it is done. */
export async function noteUnsentTexts(model: Model, compared: Compared): Promise<void> {
  const ids = model.name === "stock.picking" ? reached(compared, "done").map(({ id }) => id) : [];
  const rows = ids.length > 0 ? await readFields(model, ids, [model.find("picking_type_code")]) : [];
  const note = QUIET_NOTES["stock.picking button_validate"];
  if (note && rows.some((row) => row.picking_type_code === "outgoing")) model.odoo.notes.add(note);
}

/** Where a button answers with the form of a record that does not exist yet: the arguments that would create it. */
export async function newFormIn(odoo: Odoo, action: unknown, pressedIn: JsonObject) {
  if (!isObject(action) || action.type !== "ir.actions.act_window" || action.res_id) return undefined;
  const firstView = (Array.isArray(action.views) && action.views[0]?.[1]) || String(action.view_mode).split(",")[0];
  if (firstView !== "form" || typeof action.res_model !== "string" || !odoo.mayRead(action.res_model)) return undefined;
  odoo.guard.follow(action.res_model);
  const model = await odoo.open(action.res_model);
  const values: JsonObject = {};
  for (const [key, value] of Object.entries(overlay(pressedIn, action.context))) {
    const field = key.startsWith("default_") ? model.find(key.slice("default_".length)) : undefined;
    if (!field || (field.readonly && field.computed) || (await model.withholds(field))) continue;
    const isNothing = isToMany(field) ? ["[]", "[[6,0,[]]]"].includes(JSON.stringify(value)) : false;
    if (field.type === "boolean" || (value && !isNothing)) values[model.nameOf(field)] = value;
  }
  return { model: model.name, values: [values] };
}
