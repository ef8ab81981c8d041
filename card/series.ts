import { notesOf, type Table } from "./result.ts";

const AGGREGATE = /^__count$|:(sum|avg|min|max|count|count_distinct)$/;
const COUNT = /^__count$|:count(_distinct)?$/;
const QUANTITY = /(^|_)(qty|quantity|hours|days|duration|weight|volume|probability|unit_amount)[_:]/;
const CURRENCY = /(^|[._])currency(_id)?$/;

/** Rows that may share a scale. `by` are the columns that set them apart from the other panels' rows. */
export type Panel = { by: number[]; rows: unknown[][] };

export type Series = { name: string; column: number; panels: Panel[] };

export function groupColumns({ columns }: Table): number[] {
  return columns.flatMap((name, index) => (AGGREGATE.test(name) ? [] : index));
}

/** The aggregates that can be drawn without measuring one currency against another. */
export function seriesOf(table: Table): Series[] {
  const { columns, rows } = table;
  if (rows.length < 2) return [];
  return columns.flatMap((name, column) => {
    const isNumeric = AGGREGATE.test(name) && rows.some((row) => typeof row[column] === "number");
    const by = isNumeric && scaleColumns(table, name);
    if (!by) return [];
    const keyOf = (row: unknown[]) => JSON.stringify(by.map((index) => row[index]));
    const keys = [...new Set(rows.map(keyOf))];
    return { name, column, panels: keys.map((key) => ({ by, rows: rows.filter((row) => keyOf(row) === key) })) };
  });
}

/** A result does not say which numbers are money, so any that may be is drawn only where its currency is known. */
function scaleColumns(table: Table, name: string): number[] | undefined {
  if (COUNT.test(name)) return [];
  if (notesOf(table).some((note) => note.includes(name) && note.includes("currenc"))) return undefined;
  if (table.currency) return [];
  const currencies = groupColumns(table).filter((index) => CURRENCY.test(table.columns[index] ?? ""));
  if (currencies.length > 0) return currencies;
  return QUANTITY.test(name) ? [] : undefined;
}
