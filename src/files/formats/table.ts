import { deflateRawSync, inflateRawSync } from "node:zlib";
import { Failure } from "../../failure.ts";

/** A date is local ISO text, with a time unless that is midnight. An error is a formula's. An empty cell is null. */
export type Cell = string | number | boolean | { date: string; error?: never } | { error: string; date?: never } | null;
/** `line` is the line or row number that a person sees in the file. */
export type Row = { line: number; cells: Cell[] };
/** Every row has one cell for each heading. A column that has values and no heading has the heading "". */
export type Sheet = { headings: string[]; rows: Iterable<Row>; count: number; notes: string[] };
export type IsKnownHeading = (text: string) => boolean;
export type Header = { line: number; headings: string[]; known: number; notes: string[] };

export const MAX_ROWS = 50_000;
export const MAX_COLUMNS = 1_000;
/** How many rows with content are searched for the header. */
export const TOP_ROWS = 30;
const MAX_CHARACTERS = 100_000_000;
const PAGE_CHARACTERS = 250_000;

export function cellText(cell: Cell): string {
  return (typeof cell === "object" ? (cell?.date ?? cell?.error ?? "") : String(cell)).trim();
}

export function isBlank(cell: Cell): boolean {
  return cellText(cell) === "";
}

export function tooLarge(message: string): Failure {
  return new Failure("too_large", message, "Split it into smaller files, with only the columns to import.");
}

export function emptyFile(): Failure {
  return new Failure("invalid", "The file is empty.", "Give it a row of headings, then one row for each record.");
}

/** The row with the most known headings or, with none, the first that is too wide for a title. */
export function findHeader(top: Row[], isKnownHeading: IsKnownHeading): Header | undefined {
  const rows = top.map(({ line, cells }) => {
    const texts = cells.map((cell) => cellText(cell).replace(/\s+/g, " "));
    const filled = texts.filter(Boolean);
    const known = [...new Set(filled)].filter((text) => isKnownHeading(text)).length;
    return { line, headings: texts.slice(0, texts.findLastIndex(Boolean) + 1), width: filled.length, known };
  });
  const widest = Math.max(...rows.map(({ width }) => width));
  let best = rows.find(({ width }) => width > widest / 2);
  for (const [index, row] of rows.entries()) {
    if (best && row.known > best.known) best = row;
    // Right below a full row of headings comes data, however much of it reads like headings.
    if (row.known > 0 && row.width === widest && rows[index + 1]?.line === row.line + 1) break;
  }
  if (!best) return undefined;
  const notes = best === rows[0] ? [] : [`The headings are on line ${best.line}. What is above them was not read.`];
  return { line: best.line, headings: best.headings, known: best.known, notes };
}

/** Gathers the rows below a header. They are kept deflated: as objects, a full file would not fit in a Worker. */
export class Table {
  readonly #header: Header;
  readonly #used = new Set<number>();
  readonly #pages: Uint8Array[] = [];
  #page = "";
  #characters = 0;
  #count = 0;

  constructor(header: Header) {
    this.#header = header;
    for (const [column, heading] of header.headings.entries()) if (heading) this.#used.add(column);
  }

  /** False for the header, what is above it and its repeats. */
  holdsData({ line, cells }: Row): boolean {
    const { headings } = this.#header;
    // In a single column, a repeated heading cannot be told from a value.
    const repeats = (heading: string, column: number) =>
      cellText(cells[column] ?? null).replace(/\s+/g, " ") === heading;
    return line > this.#header.line && !(headings.length > 1 && headings.every(repeats));
  }

  add(row: Row): void {
    if (++this.#count > MAX_ROWS) throw tooLarge(`The file has more than ${MAX_ROWS.toLocaleString("en")} rows.`);
    for (const [column, cell] of row.cells.entries()) if (cell !== null) this.#used.add(column);
    this.#page += `${this.#page && ","}${JSON.stringify(row)}`;
    if (this.#page.length > PAGE_CHARACTERS) this.#closePage();
  }

  finish(notes: string[] = []): Sheet {
    this.#closePage();
    const columns = [...this.#used].sort((a, b) => a - b);
    const pages = this.#pages;
    function* rows() {
      for (const page of pages) {
        for (const { line, cells } of JSON.parse(inflateRawSync(page).toString()) as Row[]) {
          yield { line, cells: columns.map((column) => cells[column] ?? null) };
        }
      }
    }
    return {
      headings: columns.map((column) => this.#header.headings[column] ?? ""),
      rows: { [Symbol.iterator]: rows },
      count: this.#count,
      notes: [...this.#header.notes, ...notes],
    };
  }

  #closePage(): void {
    this.#characters += this.#page.length;
    if (this.#characters > MAX_CHARACTERS) throw tooLarge("The file holds more than 100 million characters.");
    this.#pages.push(deflateRawSync(`[${this.#page}]`, { level: 1 }));
    this.#page = "";
  }
}
