import { failedWith } from "../../failure.ts";
import { cellText } from "../../files/formats/table.ts";
import type { Value } from "../../files/formats/write.ts";
import type { JsonObject } from "../../json.ts";
import type { Row } from "../../odoo/session.ts";
import { kindField } from "../invoices.ts";
import type { Model } from "../model.ts";
import type { Converted } from "../values.ts";
import type { JoinedRow } from "./readers.ts";
import type { Column, Source } from "./source.ts";

/** One row of the file. `record` is the one that it updates, as it is now, and `values` are only those that differ. */
export type Entry = Converted &
  JoinedRow & {
    given: JsonObject;
    record?: Row;
    /** What decides the meaning of a change to `record`. */
    place?: Row;
    /** What an export of `record` would hold in the columns that name a field of a linked record. */
    linked?: Map<Column, Value>;
    problems: string[];
    /** It is bad only for what it would do to other records, on which the policy has the first word. */
    spills?: boolean;
  };

/** These decide what a name means, and what may be set. */
export function placingOf(model: Model): string[] {
  return [model.find("state"), model.find("company_id"), kindField(model)].flatMap((field) => field?.name ?? []);
}

export function changesSomething({ record, given }: Entry): boolean {
  return !record || Object.keys(given).length > 0;
}

/** A cell that cannot be read becomes a problem of its row. */
export function attempt(entry: Entry, column: Column, read: () => unknown): unknown {
  try {
    return read();
  } catch (error) {
    if (!failedWith(error, "invalid")) throw error;
    entry.problems.push(`${column.heading}: ${error.message} ${error.fix}`);
    return undefined;
  }
}

/** The line further up that makes the record which this row links to, such as a contact's company. */
export function linkedLine(
  model: Model,
  source: Source,
  { line, cells }: JoinedRow,
  column: Column,
): number | undefined {
  const by = column.via && column.via !== "display_name" ? column.via : "name";
  const names = source.columns.find(({ field }) => field.name === by && by !== "id");
  if (!names || column.field.type !== "many2one" || column.field.relation !== model.odooName) return undefined;
  const found = source.firstLineOf(names, cellText(cells[column.index] ?? null));
  return found !== undefined && found < line ? found : undefined;
}
