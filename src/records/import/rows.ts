import { Failure } from "../../failure.ts";
import { cellText, isBlank } from "../../files/formats/table.ts";
import { type JsonObject, quote } from "../../json.ts";
import { isNumeric } from "../../odoo/schema.ts";
import type { Lasting } from "../../store/lasting.ts";
import { cellAt } from "../cells.ts";
import type { Model } from "../model.ts";
import { readPlaced, requireUnlocked } from "../placed.ts";
import { throughLastDay } from "../prices.ts";
import { isSame } from "../same.ts";
import { toStored, toWritable } from "../undo/snapshot.ts";
import { convert, refuseAccidentalIds } from "./convert.ts";
import type { Edits } from "./edits.ts";
import { gapIn, refuseSpills } from "./effects.ts";
import { attempt, changesSomething, type Entry, linkedLine, placingOf } from "./entry.ts";
import { findRecords } from "./existing.ts";
import { obstacleTo } from "./left-out.ts";
import { refuseNewOwner } from "./linked-key.ts";
import { hasPart } from "./name-parts.ts";
import { respellNames } from "./names.ts";
import { isRank, type JoinedRow } from "./readers.ts";
import type { Column, Source } from "./source.ts";
import { addLocation } from "./stock.ts";

/**
 * Works out what each row would do, and everything that is wrong with it, from reads alone. Without `edits` it is the
 * survey: the rows further up are not in Odoo yet, so a link to one of them is taken on trust.
 */
export async function readEntries(
  model: Model,
  source: Source,
  rows: JoinedRow[],
  lasting: Lasting,
  edits?: Edits,
): Promise<Entry[]> {
  const entries = rows.map((row): Entry => ({ ...row, given: {}, values: {}, shown: [], problems: [] }));
  await findRecords(model, source, entries, lasting);
  const trusted = new Map<Entry, [Column, unknown][]>();
  for (const entry of entries) {
    const edited = entry.record && edits?.get(entry.line);
    for (const column of source.columns) {
      if (edited && !edited.includes(column.field.name)) continue;
      const value = attempt(entry, column, () => newValue(model, column, entry, source.keyColumns.includes(column)));
      if (value === undefined) continue;
      if (!edits && linkedLine(model, source, entry, column))
        trusted.set(entry, [...(trusted.get(entry) ?? []), [column, value]]);
      else entry.given[column.field.name] = throughLastDay(model, column.field, value);
    }
  }
  await respellNames(model, source, entries);
  // What a row lacks may be in a column that is not understood yet.
  const isWhole = source.faults.length === 0;
  if (isWhole) await requireNeeded(model, source, entries);
  if (isWhole) await addLocation(model, source, entries);
  const placing = placingOf(model);
  const placeOf = ({ record }: Entry) => JSON.stringify(record && toStored(record, placing));
  for (const group of Map.groupBy(entries.filter(changesSomething), placeOf).values())
    await convert(model, source, group);
  for (const entry of entries) {
    refuseAccidentalIds(model, source, entry);
    if (
      isWhole &&
      entry.problems.length === 0 &&
      source.columns.every(({ index }) => isBlank(entry.cells[index] ?? null))
    )
      entry.problems.push("It has values only in columns that are not imported. Remove the row, or fill it in.");
    const gap = isWhole && entry.problems.length === 0 && gapIn(model, source, entry);
    if (gap) entry.problems.push(gap);
    dropUnchanged(model, entry);
    refuseNewOwner(model, source, entry);
  }
  await refuseLocked(model, source, entries);
  if (!edits) {
    await refuseEdited(model, source, entries);
    await refuseSpills(model, source, entries);
  }
  for (const [entry, links] of trusted) {
    for (const [{ field }, value] of links) {
      entry.given[field.name] = value;
      entry.shown.push({ field: model.nameOf(field), label: field.label, new: value });
    }
  }
  return entries;
}

/** Nothing for a cell that sets nothing. One that reads as an export would write it is left alone, whatever it hides. */
function newValue(model: Model, column: Column, entry: Entry, isKey: boolean): unknown {
  const { cells, record, linked, hasPartialName } = entry;
  const { field, index, via } = column;
  const cell = cells[index] ?? null;
  if (field.name === "id" || (record && isKey)) return undefined;
  const isUnset = isBlank(cell) && !column.isTicked;
  if (!record && isUnset && isNumeric(field)) {
    model.odoo.notes.add(`Where ${column.heading} is empty, a new record gets Odoo's default, which may not be 0.`);
  }
  if (!record) return isUnset ? undefined : column.read(cell);
  const current = via ? linked?.get(column) : field.name in record ? cellAt(record, [{ model, field }]) : null;
  if (isUnset) {
    if (current) model.odoo.notes.add("Empty cells left the values in Odoo as they were. odoo_write clears a field.");
    return undefined;
  }
  const plain = (text: unknown) => String(text).replace(/\r\n?/g, "\n").trim();
  if (!isNumeric(field) && plain(cellText(cell)) === plain(current ?? "") && !isBlank(cell)) return undefined;
  const value = column.read(cell);
  // A rank counts a contact's orders, and a yes must not set that back.
  if (isRank(field) && value === 1 && current) return undefined;
  if (column.isPartial && hasPartialName && current) {
    if (!hasPart(String(current), String(value))) {
      const message = `${quote(value)} is only a part of a name, and would replace ${quote(current)}.`;
      throw new Failure("invalid", message, 'Give both parts, or the whole name in a column headed "Name".');
    }
    model.odoo.notes.add("Rows that give only a part of a name left the name in Odoo as it was.");
    return undefined;
  }
  // A workbook keeps a time without its offset.
  const isSameTime =
    field.type === "datetime" &&
    String(current).slice(0, 19) === `${value}T00:00:00`.slice(0, 19) &&
    String(value).length <= 19;
  return value === current || isSameTime ? undefined : value;
}

/** A new record's required fields, as far as the file shows that they are meant to come from it. */
async function requireNeeded(model: Model, source: Source, entries: Entry[]): Promise<void> {
  const fields = new Set([...source.columns.map(({ field }) => field.name), "name"]);
  const isOrderLine = model.name.endsWith(".order.line");
  for (const field of [...fields].flatMap((name) => model.find(name) ?? [])) {
    // A contact's name is demanded by a constraint instead.
    const isNeeded = field.required || (model.name === "res.partner" && field.name === "name" && !fields.has("type"));
    if (!isNeeded || (field.computed && !field.related) || field.type === "boolean") continue;
    const column = source.columns.find((own) => own.field.name === field.name);
    // A line's product gives it a description.
    const isLacking = (entry: Entry) =>
      !entry.record &&
      !(field.name === "name" && isOrderLine && entry.given.product_id) &&
      isBlank((column && entry.cells[column.index]) ?? null);
    const lacking = entries.filter(isLacking);
    if (lacking.length === 0) continue;
    const usual = (await model.read<JsonObject>("default_get", { args: [[field.name]] }))[field.name];
    if (usual || usual === 0) continue;
    for (const { problems } of lacking)
      problems.push(`${column?.heading ?? field.label}: A new record needs it. Fill it in.`);
  }
}

/** A cell may spell the record's value another way, such as a country by its code. */
function dropUnchanged(model: Model, entry: Entry): void {
  if (!entry.record) return;
  const current = toWritable(model, toStored(entry.record));
  for (const [name, value] of Object.entries(entry.values)) {
    const sorted = Array.isArray(value) ? [[6, 0, (value[0][2] as number[]).toSorted((a, b) => a - b)]] : value;
    if (!(name in current) || !isSame(current[name], sorted)) continue;
    delete entry.values[name];
    delete entry.given[name];
    entry.shown = entry.shown.filter(({ field }) => model.find(field)?.name !== name);
  }
}

async function refuseEdited(model: Model, { watched }: Source, entries: Entry[]): Promise<void> {
  for (const column of watched) {
    const { heading, field, index } = column;
    const instead = (await obstacleTo(model, column)) ?? `If it is a count, map it to ${quote(field.name)}.`;
    for (const entry of entries) {
      const cell = entry.cells[index] ?? null;
      if (isBlank(cell) || !(entry.record || isNumeric(field))) continue;
      const value = attempt(entry, column, () => column.read(cell));
      if (value === (entry.record ? cellAt(entry.record, [{ model, field }]) : 0)) continue;
      entry.problems.push(
        `${heading}: Odoo has another value. ${instead} If the file is only older, pass mapping: {${quote(heading)}: null}.`,
      );
    }
  }
}

async function refuseLocked(model: Model, source: Source, entries: Entry[]): Promise<void> {
  const updates = new Map(
    entries.filter(changesSomething).flatMap((own) => (own.record ? [[own.record.id, own]] : [])),
  );
  if (updates.size === 0) return;
  const names = source.columns.map(({ field }) => field.name);
  const { rows, lockedOn } = await readPlaced(model, [...updates.keys()], names);
  for (const row of rows) {
    const entry = updates.get(row.id) as Entry;
    entry.place = row;
    const locked = lockedOn(row);
    for (const column of source.columns.filter(
      ({ field }) => field.name in entry.values && locked.includes(field.name),
    ))
      attempt(entry, column, () => requireUnlocked(model, { rows: [row], lockedOn: () => [column.field.name] }));
  }
}
