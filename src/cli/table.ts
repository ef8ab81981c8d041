import { oneLine } from "./output.ts";

/** A longer cell is shown whole, but widens only its own row. */
const MAX_PADDING = 60;

export function cellText(value: unknown): string {
  return oneLine(typeof value === "string" ? value : value == null ? "" : JSON.stringify(value));
}

/** Columns that hold numbers are aligned to the right. */
export function formatTable(columns: string[], rows: unknown[][], toText = (cell: unknown, _column: string) => cell) {
  const padded = columns.map((column, index) => {
    const cells = [column, ...rows.map((row) => toText(row[index], column))].map(cellText);
    const width = cells.reduce((widest, cell) => Math.max(widest, Math.min(cell.length, MAX_PADDING)), 0);
    const isNumeric = rows.some((row) => typeof row[index] === "number");
    return cells.toSpliced(1, 0, "─".repeat(width)).map((cell) => cell[isNumeric ? "padStart" : "padEnd"](width));
  });
  const line = (index: number) => padded.map((cells) => cells[index]).join("  ");
  return Array.from({ length: rows.length + 2 }, (_, index) => line(index).trimEnd()).join("\n");
}

/** One row for each object, or `none` if there are none. */
export function formatList(items: Record<string, unknown>[], columns: string[], none: string): string {
  const rows = items.map((item) => columns.map((column) => item[column]));
  return rows.length > 0 ? formatTable(columns, rows) : none;
}

/** One line for each entry. */
export function formatFields(fields: object): string {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined);
  const width = Math.max(...entries.map(([name]) => name.length));
  return entries.map(([name, value]) => `${oneLine(name).padEnd(width)}  ${cellText(value)}`.trimEnd()).join("\n");
}
