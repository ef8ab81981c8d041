import { badCell, decide } from "./column.ts";
import { type Cell, cellText } from "./table.ts";

export type Decimal = "." | ",";

const CODES = Intl.supportedValuesOf("currency").join("|");
const WORDS = "s?fr|kr|zł|kč|ft|lei|rs|rp|rm|лв|руб|грн|円|元";
const MARK = `(?:[a-z]{0,3}\\p{Sc}|(?<!\\p{L})(?:(?:${WORDS})\\.|(?:${CODES}|${WORDS})(?!\\p{L})))`;
/** Before all the digits or after them. */
const CURRENCY = new RegExp(`(?<=^\\D*)${MARK}|${MARK}(?=\\D*$)`, "iu");
const SIGNED = /^(?:\((?<owed>.*)\)|-(?<led>.*)|(?<trailed>.*)-|\+?(?<plain>.*))$/;
const UNSIGNED = { ".": unsigned("\\.", ","), ",": unsigned(",", "\\.") };

/** Groups are of three digits, or of two before the last as in India. */
function unsigned(point: string, group: string): RegExp {
  const grouped = `[1-9]\\d{0,2}(?<group>[${group} '])(?:(?:\\d{3}\\k<group>)*|(?:\\d{2}\\k<group>)*)\\d{3}`;
  return new RegExp(
    `^(?=${point}?\\d)(?<whole>\\d*|${grouped})(?:${point}(?<fraction>\\d*))?(?<power>e[+-]?\\d+)?$`,
    "i",
  );
}

/** Decides once which sign is the decimal one. The reader throws for anything but a number, an empty cell too. */
export function numberReader(cells: Iterable<Cell>, { decimal }: { decimal?: Decimal } = {}): (cell: Cell) => number {
  const point = decimal ?? decide<Decimal, number>(cells, "decimal", [".", ","], parse);
  return (cell) => {
    const number = typeof cell === "string" ? parse(cell, point) : cell;
    if (typeof number === "number") return number;
    if (cellText(cell).endsWith("%")) {
      throw badCell(
        cell,
        "a plain number",
        "Write a percentage as its field holds it, such as 15 or 0.15, in a cell that is not formatted as one.",
      );
    }
    throw badCell(cell, "a number", `Write it like 1234${point}5, with at most 15 digits and no unit.`);
  };
}

function parse(typed: string, decimal: Decimal): number | undefined {
  if (typed.length > 60) return undefined;
  const text = typed
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/[−‐‒–—]/g, "-")
    .replace(/[’‘ʼ`]/g, "'")
    .replace(CURRENCY, "")
    .trim()
    // A price of 12.- or 12,- has no cents.
    .replace(/(?<=\d[.,])-+$/, "");
  const { owed, led, trailed, plain } = SIGNED.exec(text)?.groups ?? {};
  const found = UNSIGNED[decimal].exec((owed ?? led ?? trailed ?? plain ?? "").trim())?.groups;
  if (!found) return undefined;
  const { whole = "", fraction = "", power = "" } = found;
  const digits = whole.replace(/\D/g, "");
  const size = Number(`${digits}.${fraction}${power}`);
  if (!Number.isFinite(size) || !Number.isSafeInteger(Number(digits))) return undefined;
  return plain === undefined ? 0 - size : size;
}
