import { pipeline } from "node:stream/promises";
import { CsvError, parse } from "csv-parse";
import { Failure } from "../../failure.ts";
import { FENCE_LINE } from "./fence.ts";
import { unguard } from "./keep-text.ts";
import {
  emptyFile,
  findHeader,
  type IsKnownHeading,
  isBlank,
  MAX_COLUMNS,
  type Row,
  type Sheet,
  Table,
  TOP_ROWS,
  tooLarge,
} from "./table.ts";

const SEPARATORS = [",", ";", "\t", "|"];
const SEPARATOR_LINE = /^"?sep=([\t -~])"?[,;\t]*[\r\n]/i;
const MAX_ROW_BYTES = 2 ** 20;

type Text = Iterable<string> | AsyncIterable<string>;

/** `start` is the first part of `text`, in which the separator and the header are looked for. */
export async function readCsv(start: string, text: Text, isKnownHeading: IsKnownHeading): Promise<Sheet> {
  const declared = SEPARATOR_LINE.exec(start)?.[1];
  const probes = [];
  for (const separator of declared ? [declared] : SEPARATORS) {
    const top = (await topRows(start, separator)).filter(({ line }) => !declared || line > 1);
    const header = findHeader(top, isKnownHeading);
    const score = header ? header.known * MAX_COLUMNS + header.headings.length - 1 : 0;
    probes.push({ separator, header, score });
  }
  const { separator, header } = probes.reduce((best, probe) => (probe.score > best.score ? probe : best));
  if (!header) {
    await scan(text, separator, () => {});
    throw emptyFile();
  }

  const table = new Table(header);
  const width = header.headings.length;
  const lengths = new Map<number, { line: number; rows: number }>();
  const ragged = (line: number, length: number) =>
    new Failure(
      "invalid",
      `Line ${line} has ${length} ${length === 1 ? "cell" : "cells"}, but there are headings for ${width}.`,
      `Give every line one cell for each heading, and put double quotes around a value that holds ${JSON.stringify(separator)}.`,
      { line },
    );
  await scan(text, separator, (row) => {
    if (!table.holdsData(row)) return;
    const { line, cells } = row;
    if (cells.length === 1 && FENCE_LINE.test(String(cells[0]))) {
      const message = `Line ${line} is a Markdown code fence that is not around the whole text.`;
      throw new Failure("invalid", message, "Give one table, with nothing before or after it.", { line });
    }
    if (cells.length < width || !cells.slice(width).every(isBlank)) throw ragged(line, cells.length);
    const seen = lengths.get(cells.length) ?? { line, rows: 0 };
    lengths.set(cells.length, { line: seen.line, rows: seen.rows + 1 });
    table.add(row);
  });
  // A trailing separator is on every line. On a few, it is a stray one that has pushed values to the right.
  const [odd] = [...lengths].filter(([length]) => length > width).sort(([, a], [, b]) => a.rows - b.rows);
  if (odd && lengths.size > 1) throw ragged(odd[1].line, odd[0]);
  return table.finish();
}

async function topRows(start: string, separator: string): Promise<Row[]> {
  const top: Row[] = [];
  try {
    await scan([start], separator, (row) => top.length < TOP_ROWS && top.push(row));
  } catch (error) {
    // The separator may be the wrong one. A real fault comes up again when the whole file is read.
    if (!(error instanceof Failure)) throw error;
  }
  return top;
}

/** Visits each row that has content. Spaces are kept only inside quotes. */
async function scan(text: Text, separator: string, visit: (row: Row) => void): Promise<void> {
  let line = 1;
  const badQuote = () =>
    new Failure(
      "invalid",
      `Line ${line} opens a double quote that does not close at the end of its cell.`,
      'Put quotes around the whole value and double those inside it, as in "27"" screen".',
      { line },
    );
  const onRow = ({ record: texts, raw }: { record: string[]; raw: string }) => {
    if (texts.length > MAX_COLUMNS && texts.slice(MAX_COLUMNS).join("").replaceAll(separator, ""))
      throw tooLarge(`Line ${line} has more than ${MAX_COLUMNS} columns.`);
    // Relaxed quotes allow 27" screen, but also let an unclosed quote swallow the lines up to the next one.
    const ranOn = (cell: string) =>
      cell.startsWith('"') &&
      (/[\r\n]/.test(cell) || cell.includes(separator)) &&
      !raw.includes(cell.replaceAll('"', '""'));
    if (texts.some(ranOn)) throw badQuote();
    const cells = texts.slice(0, MAX_COLUMNS).map((cell) => unguard(cell) || null);
    if (!cells.every(isBlank)) visit({ line, cells });
    // The parser's own count takes a CRLF inside quotes for two lines.
    line += raw.match(/\r\n?|\n/g)?.length ?? 0;
    return null;
  };
  const parser = parse({
    delimiter: separator,
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
    raw: true,
    ignore_last_delimiters: MAX_COLUMNS + 1,
    max_record_size: MAX_ROW_BYTES,
    // The library's types do not know what `raw` makes of a record.
    on_record: onRow as never,
  });
  try {
    await pipeline(text, parser.resume());
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (error.code !== "CSV_MAX_RECORD_SIZE") throw badQuote();
    const message = `Line ${line} is over 1 MB long, or opens a double quote that does not close.`;
    throw new Failure("too_large", message, "Close the quote, or shorten the row.", { line });
  }
}
