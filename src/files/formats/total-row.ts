import { failedWith } from "../../failure.ts";
import { numberReader } from "./numbers.ts";
import type { Row, Sheet } from "./table.ts";

const LABEL = /^(grand )?(totals?|totale|totaal|total général|sum|summe|suma|somme|gesamt|итого|合計|合计) ?:?$/i;

/** Leaves out a last row that is labelled as a total and does add up a column: Total is also a company. */
export function withoutTotalRow(sheet: Sheet): Sheet {
  let last: Row | undefined;
  for (const row of sheet.rows) last = row;
  if (!last || sheet.count < 3 || !last.cells.some((cell) => typeof cell === "string" && LABEL.test(cell)))
    return sheet;
  const { line } = last;
  function* rows() {
    for (const row of sheet.rows) if (row.line < line) yield row;
  }
  const addsUp = (column: number) => {
    const cells = Array.from(sheet.rows, (row) => row.cells[column] ?? null).filter((cell) => cell !== null);
    const [total = 0, ...parts] = cells.map(numberReader(cells)).reverse();
    return total !== 0 && Math.abs(parts.reduce((rest, part) => rest - part, total)) <= 0.005 * parts.length;
  };
  for (const [column, cell] of last.cells.entries()) {
    try {
      if (cell === null || !addsUp(column)) continue;
    } catch (error) {
      if (failedWith(error, "invalid")) continue;
      throw error;
    }
    const notes = [...sheet.notes, `Line ${line} is a total, so it was not read.`];
    return { ...sheet, rows: { [Symbol.iterator]: rows }, count: sheet.count - 1, notes };
  }
  return sheet;
}
