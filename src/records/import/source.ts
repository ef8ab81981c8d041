import { Failure, failedWith } from "../../failure.ts";
import type { DateOrder } from "../../files/formats/dates.ts";
import type { Decimal } from "../../files/formats/numbers.ts";
import { readSheet } from "../../files/formats/read.ts";
import { type Cell, cellText, isBlank, type Sheet } from "../../files/formats/table.ts";
import { type JsonObject, quote } from "../../json.ts";
import type { Model } from "../model.ts";
import { type Mapped, mapColumns } from "./columns.ts";
import { fold, Headings, type Language } from "./headings.ts";
import { keyForm } from "./keys.ts";
import { isLinkedKey } from "./linked-key.ts";
import { isTicked, type JoinedRow, joinParts, partsOf, readerOf } from "./readers.ts";

const KEY_SEPARATOR = /\s*[,+]\s*/;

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

type Understood = Pick<Source, "columns" | "watched" | "keyColumns" | "mapping" | "language" | "faults">;

/** A file to import, with its columns understood. */
export class Source {
  readonly name: string;
  readonly columns: Column[];
  /** Columns of an export that are not imported, and so must not be edited. */
  readonly watched: Column[];
  readonly keyColumns: Column[];
  /** The only key column, where it holds a text or number of the record itself. */
  readonly key: Column | undefined;
  /** Each heading's field, as results show it. */
  readonly mapping: JsonObject;
  /** The language of the headings, unless it is the call's. */
  readonly language: Language | undefined;
  /** What is wrong with whole columns. With any, nothing may be imported. */
  readonly faults: Failure[];
  /** The headings of the columns that are not imported. */
  readonly leftOut: string[];
  /** The index of the first row to import, and of the one after the last. */
  readonly start: number;
  readonly end: number;
  readonly #rows: Iterable<JoinedRow>;
  readonly #firstLines = new Map<string, Map<string, number>>();
  #cursor: { iterator: Iterator<JoinedRow>; offset: number; ahead: JoinedRow[] } | undefined;

  constructor(
    name: string,
    sheet: Sheet,
    { columns, watched, keyColumns, mapping, language, faults }: Understood,
    fromLine = 0,
  ) {
    this.name = name;
    this.columns = columns;
    this.watched = watched;
    this.keyColumns = keyColumns;
    this.key = isPlainKey(keyColumns) ? keyColumns[0] : undefined;
    this.mapping = mapping;
    this.language = language;
    this.faults = faults;
    const used = new Set(columns.flatMap(partsOf).map(({ index }) => index));
    this.leftOut = sheet.headings.filter((text, index) => text && !used.has(index));
    this.#rows = { [Symbol.iterator]: () => joinParts(sheet.rows, columns) };
    this.end = sheet.count;
    this.start = 0;
    for (const { line } of sheet.rows) {
      if (line >= fromLine) break;
      this.start++;
    }
  }

  /** Rows are unpacked one way only, so going back means starting again. */
  take(offset: number, count: number): JoinedRow[] {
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
    return this.#firstLinesBy([column]).get(keyForm(column.field, text));
  }

  /** The first line that has what this row has, in all of the columns. */
  firstLineLike(columns: Column[], row: JoinedRow): number {
    return this.#firstLinesBy(columns).get(formOf(columns, row)) ?? row.line;
  }

  rowsAt(lines: number[]): Map<number, JoinedRow> {
    const wanted = new Set(lines);
    const found = new Map<number, JoinedRow>();
    for (const row of this.#rows) {
      if (found.size === wanted.size) break;
      if (wanted.has(row.line)) found.set(row.line, row);
    }
    return found;
  }

  #firstLinesBy(columns: Column[]): Map<string, number> {
    const which = columns.map(({ index }) => index).join();
    let lines = this.#firstLines.get(which);
    if (!lines) {
      lines = new Map();
      for (const row of this.#rows) {
        const own = formOf(columns, row);
        if (own && !lines.has(own)) lines.set(own, row.line);
      }
      this.#firstLines.set(which, lines);
    }
    return lines;
  }
}

function formOf(columns: Column[], { cells }: JoinedRow): string {
  return columns.map(({ field, index }) => keyForm(field, cellText(cells[index] ?? null))).join("\n");
}

export async function openSource(model: Model, name: string, bytes: Uint8Array, options: Options): Promise<Source> {
  const known = await Headings.load(model);
  const given = new Map(Object.entries(options.mapping ?? {}).map(([heading, field]) => [fold(heading), field]));
  const { sheet, headings, filled } = await readHeaded(bytes, known, given, options.encoding);
  for (const note of sheet.notes) model.odoo.notes.add(note);
  if (sheet.count === 0)
    throw new Failure("invalid", "The file has no rows below its headings.", "Add one row for each record.");

  const language = known.settle(filled.map(({ heading }) => heading));
  const corrections = Object.entries(options.mapping ?? {}).flatMap(([text, field]) => {
    const heading = headingNamed(text, headings);
    return heading === undefined ? [] : [[heading, field] as const];
  });
  const { mapped, watched, faults } = await mapColumns(model, known, filled, new Map(corrections));
  const unlessFaulty = <T>(make: () => T): T[] => {
    try {
      return [make()];
    } catch (error) {
      if (!failedWith(error, "invalid")) throw error;
      faults.push(error);
      return [];
    }
  };
  unlessFaulty(() => requireHeadings(options.mapping, headings));
  const locales = [language?.code ?? [], String(model.odoo.context.lang), model.odoo.user.lang].flat();
  const withReader = (column: Mapped) =>
    unlessFaulty(() => ({
      ...column,
      read: readerOf(model, column, sheet, { ...options, locales }),
      isTicked: isTicked(column, sheet),
    }));
  const columns = mapped.flatMap(withReader);
  // A key that is a faulty column has been named already.
  const { key = "" } = options;
  const isFaulty = ({ heading, index }: { heading: string; index: number }) =>
    [key, ...key.split(KEY_SEPARATOR)].some((text) => fold(text) === fold(heading)) &&
    !columns.some((column) => column.index === index);
  const isOpen = faults.length > 0 && filled.some(isFaulty);
  const keyColumns = key && !isOpen ? unlessFaulty(() => columnsOfKey(model, known, columns, key)).flat() : [];
  unlessFaulty(() => requireIdAsKey(columns, keyColumns[0]));
  if (faults.length === 0 && columns.every(({ field }) => field.name === "id")) {
    throw new Failure("invalid", "No column of the file can be imported.", "Check the model, or pass mapping.");
  }
  const mapping = Object.fromEntries(
    mapped.flatMap(partsOf).map(({ heading, field, via }) => [heading, model.nameOf(field) + (via ? `.${via}` : "")]),
  );
  return new Source(
    name,
    sheet,
    { columns, watched: watched.flatMap(withReader), keyColumns, mapping, language, faults },
    options.from_line,
  );
}

/** Known headings tell the header from a title, and the right separator, so more languages may mean reading again. */
async function readHeaded(bytes: Uint8Array, known: Headings, given: Map<string, unknown>, encoding?: string) {
  const isField = (text: string) => known.targetsOf(text).length > 0;
  const read = async () => {
    const sheet = await readSheet(bytes, {
      isKnownHeading: (text) => given.has(fold(text)) || isField(text),
      encoding,
    });
    const headings = sheet.headings.map((text, index) =>
      fold(text) && sheet.headings.indexOf(text) === index ? text : `${text} column ${index + 1}`.trim(),
    );
    const used = new Set<number>();
    for (const { cells } of sheet.rows)
      for (const [index, cell] of cells.entries()) if (!isBlank(cell)) used.add(index);
    const filled = headings.map((heading, index) => ({ heading, index })).filter(({ index }) => used.has(index));
    return { sheet, headings, filled };
  };
  const first = await read().catch((error: unknown) => {
    // Only a fault on some line can come of a wrong header.
    if (failedWith(error, "invalid") && error.details.line) return error;
    throw error;
  });
  const isSkipped = (text: string) => given.has(fold(text)) && !given.get(fold(text));
  const isUnderstood = () =>
    !(first instanceof Failure) && first.filled.every(({ heading }) => isSkipped(heading) || isField(heading));
  if (!isUnderstood() && (await known.tryOthers(isUnderstood)) && !isUnderstood()) return read();
  if (first instanceof Failure) throw first;
  return first;
}

/** The one heading that an argument names. Among headings that are spelled alike, it must be exact. */
function headingNamed(text: string, headings: string[]): string | undefined {
  if (headings.includes(text)) return text;
  const alike = headings.filter((heading) => fold(heading) === fold(text));
  return alike.length === 1 ? alike[0] : undefined;
}

function requireHeadings(mapping: JsonObject | undefined, headings: string[]): void {
  const [stray, ...others] = Object.keys(mapping ?? {}).filter((text) => headingNamed(text, headings) === undefined);
  if (stray === undefined) return;
  const which = others.length > 0 ? "are not columns" : "is not a column";
  throw new Failure(
    "invalid",
    `The mapping names ${[stray, ...others.slice(0, 30)].map(quote).join(", ")}, which ${which} of the file.`,
    `The mapping's keys are the file's headings: ${headings.join(", ").slice(0, 2000)}.`,
  );
}

/** One heading, or several between commas. */
function columnsOfKey(model: Model, known: Headings, columns: Column[], wanted: string): Column[] {
  const headings = columns.map(({ heading }) => heading);
  const find = (text: string) => {
    const fields = known.targetsOf(text).map(({ field }) => field.name);
    const named = headingNamed(text, headings);
    return columns.find(({ heading }) => heading === named) ?? columns.find(({ field }) => fields.includes(field.name));
  };
  const keys = (find(wanted) ? [wanted] : wanted.split(KEY_SEPARATOR)).map((text) => {
    const column = find(text);
    if (column) return column;
    const fix = `As key, use one of: ${headings.join(", ")}.`;
    throw new Failure("invalid", `The key ${quote(text)} is not a column that has values and is imported.`, fix);
  });
  if (isPlainKey(keys) || isLinkedKey(model, keys)) return [...new Set(keys)];
  throw new Failure(
    "invalid",
    `Records of ${model.name} cannot be matched by ${keys.map(({ heading }) => heading).join(" and ")}.`,
    'As key, use a code, an email or a name, or linked records as in "Product, Vendor". Or export with id, and pass key: "id".',
  );
}

function isPlainKey([key, another]: Column[]): boolean {
  return Boolean(key && !another && key.field.searchable && ["char", "integer"].includes(key.field.type));
}

function requireIdAsKey(columns: Column[], key: Column | undefined): void {
  const id = columns.find(({ field }) => field.name === "id");
  // Another system's ids would overwrite unrelated records, and Odoo's own would make duplicates if they were ignored.
  if (id && id !== key) {
    const fix = `If they are this Odoo's ids, pass key: "id" to update those records. If not, pass mapping: {${quote(id.heading)}: null}.`;
    throw new Failure("invalid", `The file has a column of ids, ${quote(id.heading)}.`, fix);
  }
}
