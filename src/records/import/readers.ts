import { Failure, failedWith } from "../../failure.ts";
import { isNo, readBoolean } from "../../files/formats/booleans.ts";
import { badCell } from "../../files/formats/column.ts";
import { type DateOrder, dateReader } from "../../files/formats/dates.ts";
import { type Decimal, numberReader } from "../../files/formats/numbers.ts";
import { type Cell, cellText, type Row, type Sheet } from "../../files/formats/table.ts";
import { quote } from "../../json.ts";
import { type Field, isNumeric, isTemporal } from "../../odoo/schema.ts";
import { ByField } from "../by-field.ts";
import type { Model } from "../model.ts";
import type { Mapped } from "./columns.ts";

type Conventions = { decimal?: Decimal; date_order?: DateOrder; locales: string[] };
/** A row whose joined columns are in one cell. */
export type JoinedRow = Row & { hasPartialName?: boolean };
type Read = (cell: Cell) => unknown;

const PERCENTAGES = ["discount", "probability", "percent_price", "price_discount", "price_markup"];
/** What Excel makes of a long number in a cell that is not formatted as text. */
const ROUNDED_BY_EXCEL = /^\d([.,]\d+)?e\+\d\d$/i;
/** As Excel and LibreOffice save one in a CSV, in the larger languages. */
const FORMULA_ERROR =
  /^(#(N\/[AD]|NV|DIV\/0!|¡?(VALUE|VALEUR|VALOR|WERT|REF|BEZUG|NUM|ZAHL|NULL|SPILL|CALC)!|¿?(NAME|NOM|NOMBRE)\?)|Err:5\d\d)$/;

/** Throws where the column as a whole can be read in two ways. */
export function readerOf(model: Model, column: Mapped, sheet: Sheet, conventions: Conventions): Read {
  const read = valueReader(model, column, sheet, conventions);
  return (cell) => {
    if (!isFormulaError(cell)) return read(cell);
    throw badCell(cell, "a value, but the error of a formula", "Correct or clear the cell.");
  };
}

export function partsOf(column: Mapped): Mapped[] {
  return [column, ...(column.joined ?? [])];
}

export function* joinParts(rows: Iterable<Row>, columns: Mapped[]): Generator<JoinedRow> {
  const joining = columns.filter(({ joined }) => joined);
  for (const row of rows) {
    const hasPartialName = columns.some(({ isPartial }) => isPartial?.(row.cells));
    for (const column of joining) {
      const parts = partsOf(column).map(({ index }) => row.cells[index] ?? null);
      // A part that cannot be read stands for the whole, so that its row is refused.
      const bad = parts.find((cell) => isFormulaError(cell) || isRounded(cell));
      row.cells[column.index] = bad ?? (parts.map(cellText).filter(Boolean).join(" ") || null);
    }
    yield { ...row, hasPartialName };
  }
}

function valueReader(
  model: Model,
  { index, heading, field, via }: Mapped,
  sheet: Sheet,
  { decimal, date_order: order, locales }: Conventions,
): Read {
  function* cells() {
    for (const row of sheet.rows) yield asNumber(field, row.cells[index] ?? null);
  }
  try {
    if (isNumeric(field)) {
      const read = numberReader(cells(), { decimal });
      return (cell) =>
        isRank(field) && !/\d/.test(cellText(cell)) ? Number(readBoolean(cell)) : read(asNumber(field, cell));
    }
    if (isTemporal(field)) return dateReader(cells(), { order, locales });
  } catch (error) {
    if (!failedWith(error, "invalid")) throw error;
    throw new Failure("invalid", `Column ${quote(heading)}: ${error.message}`, error.fix);
  }
  const reference = (text: string) => {
    if (!via || via === "display_name") return text;
    if (via !== "id") return new ByField(via, readText(text));
    if (/^\d+$/.test(text)) return Number(text);
    throw badCell(text, "an id", `Write a number, or pass mapping: {${quote(heading)}: "${model.nameOf(field)}"}.`);
  };
  if (field.type === "boolean") return readBoolean;
  if (field.type === "many2one") return (cell) => reference(cellText(cell));
  if (field.type === "many2many") {
    return (cell) => ({
      set: cellText(cell)
        .split(/\s*[,;\n]\s*/)
        .filter(Boolean)
        .map(reference),
    });
  }
  return field.type === "html" ? readHtml : readText;
}

/** Above 0, a contact is a customer or a vendor. */
export function isRank({ name }: Field): boolean {
  return name === "customer_rank" || name === "supplier_rank";
}

/** Only where a field is known to hold 15 for 15% can the sign be dropped. Others hold 0.15. */
function asNumber({ name }: Field, cell: Cell): Cell {
  return typeof cell === "string" && PERCENTAGES.includes(name) ? cell.replace(/(?<=\d)\s*%\s*$/, "") : cell;
}

function isFormulaError(cell: Cell): boolean {
  return typeof cell === "object" ? Boolean(cell?.error) : FORMULA_ERROR.test(String(cell));
}

/** A workbook's number has 15 digits, and zeros after them. */
function isRounded(cell: Cell): boolean {
  return ROUNDED_BY_EXCEL.test(cellText(cell)) || (typeof cell === "number" && Math.abs(cell) >= 1e15);
}

/** Yes or no, and no is never written. Archiving always takes an explicit no. */
export function isTicked({ field, index }: Mapped, sheet: Sheet): boolean {
  if (field.type !== "boolean" || field.name === "active") return false;
  for (const { cells } of sheet.rows) if (isNo(cells[index] ?? null)) return false;
  return true;
}

function readText(cell: Cell): string {
  if (!isRounded(cell)) return cellText(cell).replaceAll("\r\n", "\n");
  throw badCell(cell, "whole: a spreadsheet has rounded it", "Format the column as text, and type or paste it again.");
}

function readHtml(cell: Cell): string {
  const text = cellText(cell);
  if (/<\/[a-z]\w*>|<br\s*\/?>/i.test(text)) return text;
  return `<p>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replace(/\r?\n/g, "<br>")}</p>`;
}
