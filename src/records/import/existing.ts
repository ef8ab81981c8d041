import { Failure } from "../../failure.ts";
import { cellText, isBlank } from "../../files/formats/table.ts";
import { quote } from "../../json.ts";
import type { Lasting } from "../../store/lasting.ts";
import { cellAt } from "../cells.ts";
import type { Model } from "../model.ts";
import { priceFields } from "../prices.ts";
import { readFields } from "../read-fields.ts";
import { readRows } from "../reader.ts";
import { chooseColumns, selectionOf } from "../selection.ts";
import { attempt, type Entry, placingOf } from "./entry.ts";
import { emptyKey, Keys } from "./keys.ts";
import { idsByLinkedKey } from "./linked-key.ts";
import type { Column, Source } from "./source.ts";
import { stockFields } from "./stock.ts";

/** Gives each entry the record that its key finds. */
export async function findRecords(model: Model, source: Source, entries: Entry[], lasting: Lasting): Promise<void> {
  if (source.keyColumns.length === 0) return;
  const ids = source.key
    ? await idsByKey(model, source, source.key, entries, lasting)
    : await idsByLinkedKey(model, source, entries);
  const names = [...source.columns, ...source.watched].map(({ field }) => field.name);
  const fields = [
    ...names,
    ...stockFields(model, source),
    ...priceFields(model),
    ...placingOf(model),
    "display_name",
  ].map((name) => model.find(name));
  const found = ids.filter((id) => id !== undefined);
  const records = new Map((await readFields(model, found, fields)).map((row) => [row.id, row]));
  for (const [index, entry] of entries.entries()) entry.record = records.get(ids[index] ?? 0);
  await readLinked(model, source, entries);
}

async function idsByKey(model: Model, source: Source, key: Column, entries: Entry[], lasting: Lasting) {
  const isId = key.field.name === "id";
  const keys = entries.map((entry) =>
    attempt(entry, key, () => {
      const cell = entry.cells[key.index] ?? null;
      if (isBlank(cell) && isId) return undefined;
      if (isBlank(cell)) throw emptyKey();
      const first = source.firstLineOf(key, cellText(cell)) ?? entry.line;
      if (first === entry.line) return key.read(cell);
      throw new Failure("invalid", `${quote(cellText(cell))} is on line ${first} too.`, "Keep one row for each key.");
    }),
  );
  const found = await new Keys(model, key.field, lasting).match(keys.filter((value) => value !== undefined));
  return entries.map(({ problems }, index) => {
    if (keys[index] === undefined) return undefined;
    const [id, another] = found.get(keys[index]) ?? [];
    if (another)
      problems.push(
        `${key.heading}: ${quote(keys[index])} is in several records (ids ${id}, ${another}). Merge them, or use another key.`,
      );
    if (!id && isId)
      problems.push(`${key.heading}: This user sees no record ${keys[index]}. Empty the cell to create one.`);
    return id;
  });
}

async function readLinked(model: Model, source: Source, entries: Entry[]): Promise<void> {
  const updates = new Map(entries.flatMap((entry) => (entry.record ? [[entry.record.id, entry]] : [])));
  for (const column of source.columns.filter(({ via }) => via && updates.size > 0)) {
    const [path] = await chooseColumns(model, [`${column.field.name}.${column.via}`]);
    if (!path) continue;
    for (const row of await readRows(model, await selectionOf([path]), [...updates.keys()])) {
      const entry = updates.get(row.id) as Entry;
      entry.linked = (entry.linked ?? new Map()).set(column, cellAt(row, path.hops));
    }
  }
}
