import { Failure } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import { describeFollowers } from "../records/communication.ts";
import { stillThere } from "../records/existing.ts";
import type { Model } from "../records/model.ts";
import { isSame } from "../records/same.ts";
import { addedLinesAreGone, addsLines, type Reported, valuesHold } from "../records/undo/standing.ts";
import { contextFor } from "../records/writing.ts";
import type { Change } from "../store/changes.ts";
import type { Effect } from "../tools/tool.ts";
import type { Call } from "./call.ts";
import { isTakenBack } from "./repeated-buttons.ts";

/**
 * Whether a finished change still stands in Odoo. Only one that is `gone` is made again, so that verdict needs proof
 * that the request is no retry of the first. What may merely have moved on is `unsure`.
 */
export type Standing = "holds" | "gone" | "unsure";

type Past = { call: Call; change: Change; outcome: JsonObject; ids: number[] };

export async function standingOf(call: Call, change: Change, effect: Effect | undefined): Promise<Standing> {
  if (change.status !== "done" || !effect) return "unsure";
  const past = { call, change, outcome: JSON.parse(change.outcome ?? "{}"), ids: JSON.parse(change.ids) };
  try {
    return await check(past, effect);
  } catch (failure) {
    if (failure instanceof Failure && failure.kind !== "auth") return "unsure";
    throw failure;
  }
}

async function check(past: Past, effect: Effect): Promise<Standing> {
  switch (effect.kind) {
    case "create":
      return creation(past);
    case "update":
      return update(past, effect.values);
    case "set":
      return setting(past);
    case "attach":
      return attachment(past, effect.model);
    case "follow":
      return following(past);
    case "press":
      return press(past, effect.button);
    case "delete":
    case "undo":
      return "unsure";
  }
}

function inOdoo({ call, change }: Past, look: (model: Model) => Promise<Standing>): Promise<Standing> {
  return call.reading(async ({ odoo }) => {
    Object.assign(odoo.context, call.team.journal.of(change.id)[0]?.context);
    return look(await odoo.open(change.model));
  });
}

/** For what only sets values and cannot be compared with Odoo: after another change, it must have the last word. */
async function setting({ call, change }: Past): Promise<Standing> {
  return call.team.changes.after(change).length > 0 ? "gone" : "unsure";
}

async function creation(past: Past): Promise<Standing> {
  const { call, change } = past;
  // Whoever has gone on to work with the new records got the answer, so this is no retry.
  const isUse = ({ uid, tool }: Change) => uid === change.uid && call.team.findTool(tool)?.provesReceipt;
  if (call.team.changes.after(change).some(isUse)) return "gone";
  return inOdoo(past, async (model) => {
    // A stock count sets a quantity, on a record that may have been there before.
    if (contextFor(model)) return setting(past);
    // Records that could not be read back may be hidden from this user, and not gone.
    const wereSeen = Array.isArray(past.outcome.rows) && past.outcome.rows.length > 0;
    return wereSeen && (await stillThere(model, past.ids)).size === 0 ? "gone" : "unsure";
  });
}

function update(past: Past, values: JsonObject): Promise<Standing> {
  const { call, change, outcome } = past;
  const changed = call.team.journal.of(change.id).filter((reversal) => reversal.kind === "changed");
  return inOdoo(past, async (model) => {
    // Setting values twice is harmless, and adding lines twice is not.
    if (await addsLines(model, values)) return (await addedLinesAreGone(model, changed)) ? "gone" : "unsure";
    // What could not be read back then cannot be compared now.
    if (!outcome.changes && !outcome.error) return setting(past);
    if (changed.length === 0 || !(await valuesHold(model, changed, (outcome.changes ?? []) as Reported[])))
      return "gone";
    // Totals are reported too, and other lines may have moved them.
    return outcome.rows ? "unsure" : "holds";
  });
}

function attachment(past: Past, owner: string): Promise<Standing> {
  return past.call.reading(async ({ odoo }) => {
    const id = past.outcome.attachment_id;
    if (!id) return "unsure";
    const { odooName } = await odoo.model(owner);
    const domain = [
      ["res_model", "=", odooName],
      ["id", "=", id],
    ];
    const found = await (await odoo.open(past.change.model)).read<number[]>("search", { args: [domain] });
    return found.length > 0 ? "holds" : "gone";
  });
}

async function following(past: Past): Promise<Standing> {
  const { outcome, ids } = past;
  if (!outcome.followers) return setting(past);
  return inOdoo(past, async (model) =>
    isSame(await describeFollowers(model, ids[0] ?? 0), outcome.followers) ? "holds" : "gone",
  );
}

async function press(past: Past, button: string | undefined): Promise<Standing> {
  const { call, change, outcome } = past;
  // Opening a wizard again is harmless, unless the call had saved something on its way there.
  if (outcome.wizard_id)
    return outcome.done || call.team.wizards.find(change.uid, String(outcome.wizard_id)) ? "unsure" : "gone";
  // The press did nothing, and another change may have brought what it was waiting for.
  // A server action may have worked on other records.
  if (outcome.error) return outcome.before_the_wizard || outcome.server_action ? "unsure" : setting(past);
  return button && (await isTakenBack(call, change, outcome, button)) ? "gone" : "unsure";
}
