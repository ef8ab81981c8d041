import { failedWith } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import { isToMany } from "../odoo/schema.ts";
import { readEdits } from "../records/commands.ts";
import { stillThere } from "../records/existing.ts";
import { isSame } from "../records/forms/form.ts";
import type { Model } from "../records/model.ts";
import type { Reversal, Stored } from "../records/undo/journal.ts";
import { presentFields, readFields, toStored } from "../records/undo/snapshot.ts";
import type { Change } from "../store/changes.ts";
import type { Call } from "./call.ts";

type Changed = Extract<Reversal, { kind: "changed" }>;
type Expected = { id: number; after: Stored };
type Reported = { id: number; new: JsonObject };

/** Whether Odoo no longer holds what a finished create or write reported, so that asking again is a new wish. */
export async function isStale(call: Call, change: Change): Promise<boolean> {
  if (change.status !== "done" || !["odoo_create", "odoo_write"].includes(change.tool)) return false;
  const reversals = call.team.journal.of(change.id);
  const { changes: reported, error }: { changes?: Reported[]; error?: unknown } = JSON.parse(change.outcome ?? "{}");
  // What could not be read back then cannot be compared now.
  if (change.tool === "odoo_create" ? reversals.length === 0 : !reported && !error) return false;
  const check = call.reading(async ({ odoo }) => {
    Object.assign(odoo.context, reversals[0]?.context);
    const model = await odoo.open(change.model);
    if (change.tool === "odoo_create") return areGone(model, reversals);
    const changed = reversals.filter((reversal) => reversal.kind === "changed");
    // Setting values twice is harmless, and adding lines twice is not.
    if (await addsLines(model, call.args.values as JsonObject)) return addedLinesAreGone(model, changed);
    return changed.length === 0 || !(await valuesHold(model, changed, reported ?? []));
  });
  return check.catch((failure: unknown) => {
    if (failedWith(failure, "access", "policy")) return false;
    throw failure;
  });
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
