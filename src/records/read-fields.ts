import type { Field } from "../odoo/schema.ts";
import type { Row } from "../odoo/session.ts";
import type { Model } from "./model.ts";
import { readRows, withoutClosedColumns } from "./reader.ts";
import { type Selection, showable } from "./selection.ts";

/** Reads what this user can of these fields, and says nothing of the rest. */
export async function readFields(
  model: Model,
  ids: number[],
  fields: (Field | undefined)[],
  { names = true } = {},
): Promise<Row[]> {
  const { notes } = model.odoo;
  const earlier = new Set(notes);
  const bare = (selection: Selection): Selection =>
    new Map([...selection].map(([name, { field }]) => [name, { field }]));
  const read = (selection: Selection) => readRows(model, names ? selection : bare(selection), ids);
  const { result } = await withoutClosedColumns(model, await showable(model, fields), read);
  for (const note of notes) if (!earlier.has(note)) notes.delete(note);
  return result;
}
