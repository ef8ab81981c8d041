import type { JsonObject } from "../../json.ts";
import { isToMany } from "../../odoo/schema.ts";
import { readEdits } from "../commands.ts";
import { stillThere } from "../existing.ts";
import type { Model } from "../model.ts";
import { readFields } from "../read-fields.ts";
import { isSame } from "../same.ts";
import type { Changed, Stored } from "./journal.ts";
import { presentFields, toStored } from "./snapshot.ts";

type Expected = { id: number; after: Stored };
export type Reported = { id: number; new: JsonObject };

/** Whether `values`, as odoo_write takes them, make a new line at any depth. */
export async function addsLines(model: Model, values: JsonObject): Promise<boolean> {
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

export async function addedLinesAreGone(model: Model, changed: Changed[]): Promise<boolean> {
  const added = (await linesOf(model, changed, "added")).filter(({ lines }) => lines.length > 0);
  for (const { related, lines } of added) if (!(await areGone(related, lines))) return false;
  return added.length > 0;
}

export async function valuesHold(model: Model, changed: Changed[], reported: Reported[]): Promise<boolean> {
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
