import { isObject, type JsonObject } from "../../json.ts";
import { type Field, isToMany } from "../../odoo/schema.ts";
import type { Row } from "../../odoo/session.ts";
import type { Model } from "../model.ts";
import { present } from "../present.ts";
import { readFields } from "../read-fields.ts";
import { isSame } from "../same.ts";
import type { FieldChange, LineChanges, Stored } from "./journal.ts";

/** Records, and the lines that a change names, as they are at one moment. */
export type Snapshot = { rows: Row[]; lines: Record<string, Row[]> };

const BOOKKEEPING = /^(message_|activity_|create_|write_|id$)/;

/** The values that could be typed into a record. */
function editableFields(model: Model): Field[] {
  return model.fields.filter(
    (field) =>
      field.stored &&
      (!field.readonly || field.editableIn) &&
      !field.related &&
      field.type !== "one2many" &&
      !BOOKKEEPING.test(field.name),
  );
}

/** The named fields and all that can be typed, as Odoo's own code changes more than it is given. */
export function watchedFields(model: Model, names: string[]): Field[] {
  return [...new Set([...names.flatMap((name) => model.find(name) ?? []), ...editableFields(model)])];
}

export async function takeSnapshot(
  model: Model,
  ids: number[],
  names: string[],
  lineNames: string[] = [],
): Promise<Snapshot> {
  const fields = watchedFields(model, names);
  const rows = await readFields(model, ids, fields);
  const lines: Snapshot["lines"] = {};
  for (const field of new Set(fields.filter(({ type }) => type === "one2many"))) {
    const related = await model.related(field);
    const named = ["display_type", ...lineNames]
      .flatMap((name) => related.find(name) ?? [])
      .filter(({ type }) => type !== "one2many");
    const lineIds = rows.flatMap((row) => (row[field.name] ?? []) as number[]);
    lines[field.name] = await readFields(
      related,
      lineIds,
      [...editableFields(related), ...named].filter(({ name }) => name !== field.inverse),
    );
  }
  return { rows, lines };
}

export function toStored(row: Row, names: string[] = Object.keys(row)): Stored {
  const plain = (value: unknown): unknown => (isObject(value) && "id" in value ? value.id : value);
  const isLinks = (value: unknown): value is unknown[] =>
    Array.isArray(value) && value.every((item) => typeof plain(item) === "number");
  const stored = (value: unknown) =>
    isLinks(value) ? (value.map(plain) as number[]).sort((a, b) => a - b) : plain(value);
  return Object.fromEntries(
    names.filter((name) => name !== "id" && name in row).map((name) => [name, stored(row[name])]),
  );
}

export function toWritable(model: Model, stored: Stored): JsonObject {
  const writable = (name: string, value: unknown) => {
    const field = model.find(name);
    return field && isToMany(field) ? [[6, 0, value]] : value;
  };
  return Object.fromEntries(Object.entries(stored).map(([name, value]) => [name, writable(name, value)]));
}

export function difference(before: Row, after: Row, skip: string[] = []): FieldChange {
  const [old, now] = [toStored(before), toStored(after)];
  const names = Object.keys(now).filter((name) => name in old && !skip.includes(name) && !isSame(old[name], now[name]));
  return { id: after.id, before: toStored(before, names), after: toStored(after, names) };
}

/** What became of one record's lines between two snapshots. */
export function lineDifferences(
  before: Snapshot,
  after: Snapshot,
): (old: Row, now: Row) => Record<string, LineChanges> {
  const byId = (snapshot: Snapshot) =>
    new Map(Object.entries(snapshot.lines).map(([name, rows]) => [name, new Map(rows.map((row) => [row.id, row]))]));
  const [earlier, later] = [byId(before), byId(after)];
  return (old, now) => {
    const changes = Object.keys(after.lines).map((name): [string, LineChanges] => {
      const linesOf = (row: Row, known: typeof earlier) =>
        new Map(
          ((row[name] ?? []) as number[]).flatMap((id) => {
            const line = known.get(name)?.get(id);
            return line ? [[id, line] as const] : [];
          }),
        );
      const [was, is] = [linesOf(old, earlier), linesOf(now, later)];
      const removed = [...was.values()].filter(({ id }) => !is.has(id));
      // Lines with one sequence are in the order of their ids, which a line that is put back would not keep.
      if (removed.length > 0 && new Set([...was.values()].map(({ sequence }) => sequence)).size < was.size) {
        for (const [index, line] of [...was.values()].entries())
          if ("sequence" in line) was.set(line.id, { ...line, sequence: index + 1 });
      }
      const kept = [...is.values()].flatMap((line) =>
        was.has(line.id) ? difference(was.get(line.id) as Row, line) : [],
      );
      const added = [...is.values()]
        .filter(({ id }) => !was.has(id))
        .map((line) => ({ id: line.id, after: toStored(line) }));
      const updated = kept.filter((change) => Object.keys(change.after).length > 0);
      return [name, { added, updated, removed: removed.map(({ id }) => toStored(was.get(id) as Row)) }];
    });
    return Object.fromEntries(
      changes.filter(([, { added, updated, removed }]) => added.length + updated.length + removed.length > 0),
    );
  };
}

export function presentFields(model: Model, row: Row | undefined, names: string[]): JsonObject {
  const fields = names.flatMap((name) => model.find(name) ?? []);
  return Object.fromEntries(
    fields.map((field) => [model.nameOf(field), present(model.odoo, field, row?.[field.name])]),
  );
}
