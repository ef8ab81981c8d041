export interface Table {
  columns: string[];
  rows: unknown[][];
  total: number;
}

const amount = new Intl.NumberFormat("en", { minimumFractionDigits: 2 });

function show(value: unknown, column: string): string {
  if (typeof value === "number" && column !== "id") return amount.format(value);
  // A link to another record is `[id, name]`. Anyone may have typed a name, so it must not steer the terminal.
  return String((Array.isArray(value) ? value[1] : value) ?? "").replace(/\p{Cc}+/gu, " ");
}

export function formatTable({ columns, rows, total }: Table): string {
  const padded = columns.map((column, index) => {
    const cells = rows.map((row) => show(row[index], column));
    const width = Math.max(column.length, ...cells.map((cell) => cell.length));
    const numeric = rows.some((row) => typeof row[index] === "number");
    return [column, "─".repeat(width), ...cells].map((cell) => (numeric ? cell.padStart(width) : cell.padEnd(width)));
  });
  const lines = Array.from({ length: rows.length + 2 }, (_, line) => padded.map((cells) => cells[line]).join("  "));
  return [...lines, `${rows.length} of ${total} rows`].map((line) => `  ${line}`.trimEnd()).join("\n");
}
