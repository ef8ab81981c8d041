import { guard } from "./keep-text.ts";
import { xlsx } from "./write-xlsx.ts";

export type Format = "csv" | "xlsx" | "json";
/** `zone` is the one that a datetime is given in. */
export type Column = { name: string; type: "text" | "number" | "boolean" | "date" | "datetime"; zone?: string };
export type Value = string | number | boolean | null;
/** All that a writer remembers between pages. Only XLSX uses the running checksum and sizes. */
export type WriterState = { started: boolean; rows: number; crc: number; size: number; packed: number };
export type Writer = { write(rows: unknown[][]): Uint8Array[]; end(): Uint8Array[]; state(): WriterState };
/** The pieces of a file. `state.rows` counts the rows before this page. */
export type Layout = { start(): Uint8Array[]; page(rows: Value[][]): Uint8Array[]; end(): Uint8Array[] };

/**
 * The file is all that `write` and `end` return, in order. A writer made from a `state()` goes on from there.
 * Dates come as ISO text. Null, undefined, and false outside a boolean column are empty.
 */
export function createWriter(format: Format, columns: Column[], from?: WriterState): Writer {
  let saved: WriterState = from ?? { started: false, rows: 0, crc: 0, size: 0, packed: 0 };
  // Works on a copy, so that a refused page leaves the state as it was.
  const step = (rows: number, emit: (layout: Layout) => Uint8Array[]) => {
    const state = { ...saved };
    const layout = { csv, json, xlsx }[format](columns, state);
    const chunks = [...(state.started ? [] : layout.start()), ...emit(layout)];
    saved = { ...state, started: true, rows: state.rows + rows };
    return chunks;
  };
  const values = (row: unknown[]) => columns.map((column, index) => toValue(row[index], column));
  return {
    write: (rows) => step(rows.length, (layout) => layout.page(rows.map(values))),
    end: () => step(0, (layout) => layout.end()),
    state: () => ({ ...saved }),
  };
}

function toValue(value: unknown, { type }: Column): Value {
  if (value === null || value === undefined || (value === false && type !== "boolean")) return null;
  if (type === "boolean" && typeof value === "boolean") return value;
  if (type === "number" && Number.isFinite(value)) return value as number;
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

function encode(text: string): Uint8Array[] {
  return [new TextEncoder().encode(text)];
}

function json(columns: Column[], state: WriterState): Layout {
  const record = (row: Value[]) =>
    JSON.stringify(Object.fromEntries(columns.map(({ name }, index) => [name, row[index]])));
  return {
    start: () => encode("["),
    page: (rows) => encode(rows.map((row, index) => `${state.rows + index > 0 ? "," : ""}\n${record(row)}`).join("")),
    end: () => encode("\n]\n"),
  };
}

function csv(columns: Column[]): Layout {
  const cell = (value: Value, index: number) => {
    // With exactly three decimals, 1.234 could be read back as a thousand and more.
    if (typeof value === "number") return String(value).replace(/^-?[1-9]\d{0,2}\.\d{3}$/, "$&0");
    if (typeof value !== "string") return value === null ? "" : String(value).toUpperCase();
    return columns[index]?.type.startsWith("date") && /^\d{4}-[\d:TZ.+-]+$/.test(value) ? value : csvText(value);
  };
  return {
    // Without a byte-order mark, Excel reads the file in the system's code page.
    start: () => encode(`\ufeff${columns.map(({ name }) => csvText(name)).join(",")}\r\n`),
    page: (rows) => encode(rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")),
    end: () => [],
  };
}

/** Every separator is quoted, since a spreadsheet may split on another than ours and find a formula after it. */
function csvText(value: string): string {
  const text = guard(value);
  return /[",;|\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
