import { formatTable } from "../../src/cli/table.ts";

export interface Table {
  columns: string[];
  rows: unknown[][];
  total: number;
}

const amount = new Intl.NumberFormat("en", { minimumFractionDigits: 2 });

function forPeople(value: unknown, column: string): unknown {
  if (typeof value === "number" && column !== "id") return amount.format(value);
  // A link to another record is `[id, name]`.
  return Array.isArray(value) ? value[1] : value;
}

export function formatAnswer({ columns, rows, total }: Table): string {
  return `${formatTable(columns, rows, forPeople)}\n${rows.length} of ${total} rows`.replace(/^/gm, "  ");
}
