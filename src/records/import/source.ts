import { Failure, failedWith } from "../../failure.ts";
import { isNo, readBoolean } from "../../files/formats/booleans.ts";
import { badCell } from "../../files/formats/column.ts";
import { type DateOrder, dateReader } from "../../files/formats/dates.ts";
import { type Decimal, numberReader } from "../../files/formats/numbers.ts";
import { readSheet } from "../../files/formats/read.ts";
import { type Cell, cellText, isBlank, type Row, type Sheet } from "../../files/formats/table.ts";
import { type JsonObject, quote } from "../../json.ts";
import { isNumeric, isTemporal } from "../../odoo/schema.ts";
import { ByField } from "../by-field.ts";
import type { Model } from "../model.ts";
import { fold, Headings, type Mapped, mapColumns } from "./columns.ts";
import { keyForm } from "./keys.ts";

export type Options = {
  mapping?: JsonObject;
  key?: string;
  encoding?: string;
  decimal?: Decimal;
  date_order?: DateOrder;
  from_line?: number;
};

/** `read` gives a cell's value as `odoo_create` takes it. In a ticked column, an empty cell means no. */
export type Column = Mapped & { read: (cell: Cell) => unknown; isTicked: boolean };

/** What Excel makes of a long number in a cell that is not formatted as text. */
const ROUNDED_BY_EXCEL = /^\d([.,]\d+)?e\+\d\d$/i;
/** As Excel and LibreOffice save one in a CSV, in the larger languages. */
const FORMULA_ERROR =
  /^(#(N\/[AD]|NV|DIV\/0!|¡?(VALUE|VALEUR|VALOR|WERT|REF|BEZUG|NUM|ZAHL|NULL|SPILL|CALC)!|¿?(NAME|NOM|NOMBRE)\?)|Err:5\d\d)$/;

/** A file to import, with its columns understood. */
export class Source {
  readonly name: string;
  readonly columns: Column[];
  readonly key: Column | undefined;
  /** The headings of the columns that are not imported. */
  readonly leftOut: string[];
  /** The index of the first row to import, and of the one after the last. */
  readonly start: number;
  readonly end: number;
  readonly #rows: Iterable<Row>;
  readonly #firstLines = new Map<Column, Map<string, number>>();
  #cursor: { iterator: Iterator<Row>; offset: number; ahead: Row[] } | undefined;

  constructor(name: string, sheet: Sheet, columns: Column[], key: Column | undefined, fromLine = 0) {
    this.name = name;
    this.columns = columns;
    this.key = key;
    this.leftOut = sheet.headings.filter((text, index) => text && !columns.some((column) => column.index === index));
    this.#rows = sheet.rows;
    this.end = sheet.count;
    this.start = 0;
    for (const { line } of sheet.rows) {
      if (line >= fromLine) break;
      this.start++;
    }
  }

  /** Rows are unpacked one way only, so going back means starting again. */
  take(offset: number, count: number): Row[] {
    if (!this.#cursor || offset < this.#cursor.offset) {
      this.#cursor = { iterator: this.#rows[Symbol.iterator](), offset: 0, ahead: [] };
    }
    const cursor = this.#cursor;
    const passed = cursor.ahead.splice(0, offset - cursor.offset).length;
    for (let index = cursor.offset + passed; index < offset; index++) cursor.iterator.next();
    cursor.offset = offset;
    while (cursor.ahead.length < Math.min(count, this.end - offset)) cursor.ahead.push(cursor.iterator.next().value);
    return cursor.ahead.slice(0, count);
  }

  /** The first line that has this text in the column, however it is spelled as a key. */
  firstLineOf(column: Column, text: string): number | undefined {
    let lines = this.#firstLines.get(column);
    if (!lines) {
      lines = new Map();
      for (const { line, cells } of this.#rows) {
        const own = keyForm(column.field, cellText(cells[column.index] ?? null));
        if (own && !lines.has(own)) lines.set(own, line);
      }
      this.#firstLines.set(column, lines);
    }
    return lines.get(keyForm(column.field, text));
  }
}

export async function openSource(model: Model, name: string, bytes: Uint8Array, options: Options): Promise<Source> {
  const known = await Headings.load(model);
  const given = new Map(Object.entries(options.mapping ?? {}).map(([heading, field]) => [fold(heading), field]));
  const isKnownHeading = (text: string) => given.has(fold(text)) || known.targetsOf(text).length > 0;
  const sheet = await readSheet(bytes, { isKnownHeading, encoding: options.encoding });
  for (const note of sheet.notes) model.odoo.notes.add(note);
  if (sheet.count === 0)
    throw new Failure("invalid", "The file has no rows below its headings.", "Add one row for each record.");

  const headings = sheet.headings.map((text, index) => ({
    heading: fold(text) && sheet.headings.indexOf(text) === index ? text : `${text} column ${index + 1}`.trim(),
    index,
  }));
  const stray = Object.keys(options.mapping ?? {}).find(
    (text) => !headings.some(({ heading }) => fold(heading) === fold(text)),
  );
  if (stray !== undefined) {
    const fix = `Its keys are the file's headings: ${headings
      .map(({ heading }) => heading)
      .join(", ")
      .slice(0, 2000)}.`;
    throw new Failure("invalid", `The mapping names ${quote(stray)}, which is not a column of the file.`, fix);
  }
  const filled = new Set<number>();
  for (const { cells } of sheet.rows)
    for (const [index, cell] of cells.entries()) if (!isBlank(cell)) filled.add(index);
  const mapped = await mapColumns(
    model,
    known,
    headings.filter(({ index }) => filled.has(index)),
    given,
  );
  const columns = mapped.map((column) => ({
    ...column,
    read: refusingErrors(readerOf(model, column, sheet, options)),
    isTicked: isTicked(column, sheet),
  }));
  const key = keyColumn(model, known, columns, options.key);
  if (columns.every(({ field }) => field.name === "id")) {
    throw new Failure("invalid", "No column of the file can be imported.", "Check the model, or pass mapping.");
  }
  return new Source(name, sheet, columns, key, options.from_line);
}

function keyColumn(model: Model, known: Headings, columns: Column[], wanted: string | undefined): Column | undefined {
  const fields = wanted ? known.targetsOf(wanted).map(({ field }) => field.name) : [];
  const key = wanted
    ? (columns.find(({ heading }) => fold(heading) === fold(wanted)) ??
      columns.find(({ field }) => fields.includes(field.name)))
    : undefined;
  if (wanted && !key) {
    const fix = `Use one of: ${columns.map(({ heading }) => heading).join(", ")}.`;
    throw new Failure("invalid", `The key ${quote(wanted)} is not a column that has values and is imported.`, fix);
  }
  if (key && !(key.field.searchable && ["char", "integer"].includes(key.field.type))) {
    throw new Failure(
      "invalid",
      `Records of ${model.name} cannot be matched by ${key.heading}.`,
      "Use a code, an email, a name or id as key.",
    );
  }
  const id = columns.find(({ field }) => field.name === "id");
  // Another system's ids would overwrite unrelated records, and Odoo's own would make duplicates if they were ignored.
  if (id && id !== key) {
    const fix = `If they are this Odoo's ids, pass key: "id" to update those records. If not, pass mapping: {${quote(id.heading)}: null}.`;
    throw new Failure("invalid", `The file has a column of ids, ${quote(id.heading)}.`, fix);
  }
  return key;
}

function readerOf(
  model: Model,
  { index, heading, field, via }: Mapped,
  sheet: Sheet,
  options: Options,
): Column["read"] {
  function* cells() {
    for (const row of sheet.rows) yield row.cells[index] ?? null;
  }
  try {
    if (isNumeric(field)) return numberReader(cells(), { decimal: options.decimal });
    const locales = [String(model.odoo.context.lang), model.odoo.user.lang];
    if (isTemporal(field)) return dateReader(cells(), { order: options.date_order, locales });
  } catch (error) {
    if (!failedWith(error, "invalid")) throw error;
    throw new Failure("invalid", `Column ${quote(heading)}: ${error.message}`, `${error.fix} Nothing was imported.`);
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

function refusingErrors(read: Column["read"]): Column["read"] {
  return (cell) => {
    if (!(typeof cell === "object" ? cell?.error : FORMULA_ERROR.test(String(cell)))) return read(cell);
    throw badCell(cell, "a value, but the error of a formula", "Correct or clear the cell.");
  };
}

/** Yes or no, and no is never written. Archiving always takes an explicit no. */
function isTicked({ field, index }: Mapped, sheet: Sheet): boolean {
  if (field.type !== "boolean" || field.name === "active") return false;
  for (const { cells } of sheet.rows) if (isNo(cells[index] ?? null)) return false;
  return true;
}

function readText(cell: Cell): string {
  const text = cellText(cell).replaceAll("\r\n", "\n");
  // A workbook's number has 15 digits, and zeros after them.
  if (!ROUNDED_BY_EXCEL.test(text) && !(typeof cell === "number" && Math.abs(cell) >= 1e15)) return text;
  throw badCell(cell, "whole: a spreadsheet has rounded it", "Format the column as text, and type or paste it again.");
}

function readHtml(cell: Cell): string {
  const text = cellText(cell);
  if (/<\/[a-z]\w*>|<br\s*\/?>/i.test(text)) return text;
  return `<p>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replace(/\r?\n/g, "<br>")}</p>`;
}
