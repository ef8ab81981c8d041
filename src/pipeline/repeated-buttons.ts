import { failedWith } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import type { Named } from "../odoo/session.ts";
import { chooseButton } from "../records/actions/choose.ts";
import { areAsBefore, type Effects } from "../records/actions/effects.ts";
import type { Model } from "../records/model.ts";
import { type Change, REPEAT_MS } from "../store/changes.ts";
import type { Call, Connection } from "./call.ts";

const keyOf = ({ id }: Change) => `spent/${id}`;

/** Remembers that a press took its button off the form, as Confirm does and a part payment does not. */
export async function noteSpentButton(call: Call, { odoo }: Connection, change: Change, button: string): Promise<void> {
  if (change.ids === "[]") return;
  try {
    const model = await odoo.open(change.model);
    if (!(await isOffered(model, change, button))) call.team.lasting.set(keyOf(change), true, REPEAT_MS);
  } catch {
    // The change is saved. Without the mark, a repeat is answered and not sent.
  }
}

/** Whether someone has reversed a press: its button has come back, or all that it changed is as it was before. */
export async function isTakenBack(call: Call, change: Change, outcome: JsonObject, button: string): Promise<boolean> {
  const isSpent = call.team.lasting.get(keyOf(change));
  const records = (outcome.records ?? []) as Effects["records"];
  const areAllListed = records.length > 0 && records.length === JSON.parse(change.ids).length;
  if (!isSpent && !areAllListed) return false;
  return call.reading(async ({ odoo }) => {
    const model = await odoo.open(change.model);
    if (isSpent && (await isOffered(model, change, button))) return true;
    return areAllListed && areAsBefore(model, records);
  });
}

async function isOffered(model: Model, change: Change, button: string): Promise<boolean> {
  const records = (JSON.parse(change.ids) as number[]).map((id): Named => [id, String(id)]);
  try {
    await chooseButton(model, records, button);
    return true;
  } catch (error) {
    if (failedWith(error, "invalid")) return false;
    throw error;
  }
}
