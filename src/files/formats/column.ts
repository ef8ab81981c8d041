import { Failure } from "../../failure.ts";
import { quote } from "../../json.ts";
import { type Cell, cellText } from "./table.ts";

export function badCell(cell: Cell, what: string, fix: string): Failure {
  return new Failure("invalid", `${quote(cellText(cell))} is not ${what}.`, fix);
}

/**
 * Which of two conventions a column follows, from the cells that make sense under only one. A cell that
 * makes sense under both, with two meanings, needs that evidence to be there and to be unanimous.
 */
export function decide<Convention extends string, Value>(
  cells: Iterable<Cell>,
  option: string,
  [first, second]: [Convention, Convention],
  read: (text: string, convention: Convention) => Value | undefined,
): Convention {
  let [forFirst, forSecond] = [0, 0];
  let doubt: string | undefined;
  for (const cell of cells) {
    if (typeof cell !== "string") continue;
    const [one, other] = [read(cell, first), read(cell, second)];
    if (one === other) continue;
    if (other === undefined) forFirst++;
    else if (one === undefined) forSecond++;
    else doubt ??= `${quote(cell)} can be ${one} or ${other}`;
  }
  if (doubt && forFirst > 0 === forSecond > 0) {
    throw new Failure(
      "invalid",
      `${doubt}, and the rest of its column does not settle which.`,
      `Pass ${option}: "${first}" for the first or "${second}" for the second.`,
    );
  }
  return forSecond > forFirst ? second : first;
}
