import { badCell } from "./column.ts";
import { type Cell, cellText } from "./table.ts";

const YES =
  "true t yes y 1 on x ✓ ✔ ☑ wahr ja j vrai oui verdadero sí si sì vero verdadeiro sim waar sant prawda tak да истина 是 はい";
const NO =
  "false f no n 0 off ☐ falsch nein faux non falso não nao onwaar nee nej nei falskt fałsz nie нет ложь 否 いいえ";

/** An empty cell is false, as in a column where only some rows are ticked. */
export function readBoolean(cell: Cell): boolean {
  if (isAmong(YES, cell)) return true;
  if (cellText(cell) === "" || isNo(cell)) return false;
  throw badCell(cell, "a yes or a no", "Write true or false, yes or no, or 1 or 0.");
}

export function isNo(cell: Cell): boolean {
  return isAmong(NO, cell);
}

function isAmong(words: string, cell: Cell): boolean {
  return words.split(" ").includes(cellText(cell).normalize().toLowerCase());
}
