import { Failure } from "../failure.ts";
import { isObject, type JsonObject } from "../json.ts";
import { isToMany } from "../odoo/schema.ts";
import { readEdits } from "../records/commands.ts";
import { describeFollowers } from "../records/communication.ts";
import { stillThere } from "../records/existing.ts";
import { isSame } from "../records/forms/form.ts";
import type { Model } from "../records/model.ts";
import type { Reversal, Stored } from "../records/undo/journal.ts";
import { presentFields, readFields, toStored } from "../records/undo/snapshot.ts";
import { contextFor } from "../records/writing.ts";
import type { Change } from "../store/changes.ts";
import type { Call } from "./call.ts";
import { isTakenBack } from "./repeated-buttons.ts";

type Changed = Extract<Reversal, { kind: "changed" }>;
type Expected = { id: number; after: Stored };
type Reported = { id: number; new: JsonObject };

/**
 * Whether a finished change still stands in Odoo. Only one that is `gone` is made again, so that verdict needs proof
 * that the request is no retry of the first. What may merely have moved on is `unsure`.
 */
export type Standing = "holds" | "gone" | "unsure";

type Past = { call: Call; change: Change; outcome: JsonObject; ids: number[] };

const CHECKS: Record<string, (past: Past) => Promise<Standing>> = {
  odoo_create: creation,
  odoo_write: update,
  odoo_translate: setting,
  odoo_attach: attachment,
  odoo_communication: chatter,
  odoo_action: press,
  odoo_execute: method,
};

export async function standingOf(call: Call, change: Change): Promise<Standing> {
  const check = change.status === "done" ? CHECKS[change.tool] : undefined;
  const past = { call, change, outcome: JSON.parse(change.outcome ?? "{}"), ids: JSON.parse(change.ids) };
  try {
    return (await check?.(past)) ?? "unsure";
  } catch (failure) {
    if (failure instanceof Failure && failure.kind !== "auth") return "unsure";
    throw failure;
  }
}

function inOdoo({ call, change }: Past, check: (model: Model) => Promise<Standing>): Promise<Standing> {
  return call.reading(async ({ odoo }) => {
    Object.assign(odoo.context, call.team.journal.of(change.id)[0]?.context);
    return check(await odoo.open(change.model));
  });
}

/** For what only sets values and cannot be compared with Odoo: after another change, it must have the last word. */
async function setting({ call, change }: Past): Promise<Standing> {
  return call.team.changes.after(change).length > 0 ? "gone" : "unsure";
}

async function creation(past: Past): Promise<Standing> {
  const { call, change } = past;
  // Whoever has gone on to work with the new records got the answer, so this is no retry.
  const isUse = ({ uid, tool }: Change) =>
    uid === change.uid && ["odoo_write", "odoo_action", "odoo_execute"].includes(tool);
  if (call.team.changes.after(change).some(isUse)) return "gone";
  return inOdoo(past, async (model) => {
    // A stock count sets a quantity, on a record that may have been there before.
    if (contextFor(model)) return setting(past);
    // Records that could not be read back may be hidden from this user, and not gone.
    const wereSeen = Array.isArray(past.outcome.rows) && past.outcome.rows.length > 0;
    return wereSeen && (await stillThere(model, past.ids)).size === 0 ? "gone" : "unsure";
  });
}

function update(past: Past): Promise<Standing> {
  const { call, change, outcome } = past;
  const changed = call.team.journal.of(change.id).filter((reversal) => reversal.kind === "changed");
  return inOdoo(past, async (model) => {
    // Setting values twice is harmless, and adding lines twice is not.
    if (await addsLines(model, call.args.values as JsonObject))
      return (await addedLinesAreGone(model, changed)) ? "gone" : "unsure";
    // What could not be read back then cannot be compared now.
    if (!outcome.changes && !outcome.error) return setting(past);
    if (changed.length === 0 || !(await valuesHold(model, changed, (outcome.changes ?? []) as Reported[])))
      return "gone";
    // Totals are reported too, and other lines may have moved them.
    return outcome.rows ? "unsure" : "holds";
  });
}

function attachment(past: Past): Promise<Standing> {
  return past.call.reading(async ({ odoo }) => {
    const id = past.outcome.attachment_id;
    if (!id) return "unsure";
    const { odooName } = await odoo.model(String(past.call.args.model));
    const domain = [
      ["res_model", "=", odooName],
      ["id", "=", id],
    ];
    const found = await (await odoo.open(past.change.model)).read<number[]>("search", { args: [domain] });
    return found.length > 0 ? "holds" : "gone";
  });
}

/** Notes, messages and activities add up, whatever came after them. Following is a state. */
async function chatter(past: Past): Promise<Standing> {
  const { call, outcome, ids } = past;
  if (!["follow", "unfollow"].includes(String(call.args.sub_action))) return "unsure";
  if (!outcome.followers) return setting(past);
  return inOdoo(past, async (model) =>
    isSame(await describeFollowers(model, ids[0] ?? 0), outcome.followers) ? "holds" : "gone",
  );
}

async function press(past: Past): Promise<Standing> {
  const { call, change, outcome } = past;
  // Opening a wizard again is harmless, unless the call had saved something on its way there.
  if (outcome.wizard_id)
    return outcome.done || call.team.wizards.find(change.uid, String(outcome.wizard_id)) ? "unsure" : "gone";
  // The press did nothing, and another change may have brought what it was waiting for.
  // A server action may have worked on other records.
  if (outcome.error) return outcome.before_the_wizard || outcome.server_action ? "unsure" : setting(past);
  return (await isTakenBack(call, change, outcome)) ? "gone" : "unsure";
}

async function method(past: Past): Promise<Standing> {
  const { method: name, args, kwargs } = past.call.args as { method: string; args: unknown[]; kwargs?: JsonObject };
  if (/^(message_(un)?subscribe|action_(un)?archive|update_field_translations)$/.test(name)) return setting(past);
  if (name !== "write") return press(past);
  // A list among raw values may be a command that adds a line.
  const values = args.find(isObject) ?? kwargs?.vals;
  const mayAdd = (value: unknown) => Array.isArray(value) && value.some((command) => [0, 1].includes(command?.[0]));
  return isObject(values) && !Object.values(values).some(mayAdd) ? setting(past) : "unsure";
}

async function addsLines(model: Model, values: JsonObject): Promise<boolean> {
  for (const [name, value] of Object.entries(values)) {
    const field = await model.field(name);
    for (const edit of isToMany(field) ? readEdits({ model, field }, value, false) : []) {
      if (edit.action === "create") return true;
      if (edit.action === "update" && (await addsLines(await model.related(field), edit.values))) return true;
    }
  }
  return false;
}

async function areGone(model: Model, records: { id: number }[]): Promise<boolean> {
  return (await stillThere(model, idsOf(records))).size === 0;
}

async function addedLinesAreGone(model: Model, changed: Changed[]): Promise<boolean> {
  const added = (await linesOf(model, changed, "added")).filter(({ lines }) => lines.length > 0);
  for (const { related, lines } of added) if (!(await areGone(related, lines))) return false;
  return added.length > 0;
}

async function valuesHold(model: Model, changed: Changed[], reported: Reported[]): Promise<boolean> {
  if (!(await recordsHold(model, changed, reported))) return false;
  for (const kind of ["added", "updated"] as const)
    for (const { related, lines } of await linesOf(model, changed, kind))
      if (!(await recordsHold(related, lines))) return false;
  return true;
}

/** The journal has only what differed. The result also has the values that were asked for and already there. */
async function recordsHold(model: Model, expected: Expected[], reported: Reported[] = []): Promise<boolean> {
  const ids = idsOf([...expected, ...reported]);
  if (ids.length === 0) return true;
  if ((await stillThere(model, ids)).size < ids.length) return false;
  const isValue = (name: string) => model.find(name)?.type !== "one2many";
  const namesIn = (values: JsonObject = {}) => Object.keys(values).filter(isValue);
  const names = [...expected.flatMap(({ after }) => namesIn(after)), ...reported.flatMap((own) => namesIn(own.new))];
  const fields = [...new Set(names.map((name) => model.find(name)))];
  const rows = new Map((await readFields(model, ids, fields)).map((row) => [row.id, row]));
  const match = (now: JsonObject, then: JsonObject) => namesIn(then).every((name) => isSame(now[name], then[name]));
  return (
    expected.every(({ id, after }) => match(toStored(rows.get(id) ?? { id }), after)) &&
    reported.every((own) => match(presentFields(model, rows.get(own.id), namesIn(own.new)), own.new))
  );
}

async function linesOf(model: Model, changed: Changed[], kind: "added" | "updated") {
  const found: { related: Model; lines: Expected[] }[] = [];
  for (const name of new Set(changed.flatMap(({ lines }) => Object.keys(lines)))) {
    const related = await model.related(await model.field(name));
    found.push({ related, lines: changed.flatMap(({ lines }): Expected[] => lines[name]?.[kind] ?? []) });
  }
  return found;
}

function idsOf(records: { id: number }[]): number[] {
  return [...new Set(records.map(({ id }) => id))];
}
