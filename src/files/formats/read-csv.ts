import { Buffer } from "node:buffer";
import { CsvError, parse } from "csv-parse/sync";
import { Failure } from "../../failure.ts";
import { unguard } from "./guard.ts";
import { opening } from "./sniff.ts";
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
const SEPARATOR_LINE = /^(?:\xef\xbb\xbf)?"?sep=([\t -~])"?[,;\t]*[\r\n]/i;
const PROBED_BYTES = 256 * 1024;
const [CR, LF] = [13, 10];

export function readCsv(bytes: Uint8Array, isKnownHeading: IsKnownHeading): Sheet {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const declared = SEPARATOR_LINE.exec(opening(bytes))?.[1];
  const probes = (declared ? [declared] : SEPARATORS).map((separator) => {
    const top = topRows(file, separator).filter(({ line }) => !declared || line > 1);
    const header = findHeader(top, isKnownHeading);
    return { separator, header, score: header ? header.known * MAX_COLUMNS + header.headings.length - 1 : 0 };
  });
  const { separator, header } = probes.reduce((best, probe) => (probe.score > best.score ? probe : best));
  if (!header) {
    scan(file, separator, () => {});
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
  scan(file, separator, (row) => {
    if (!table.holdsData(row)) return;
    const { line, cells } = row;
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

function topRows(file: Buffer, separator: string): Row[] {
  const top: Row[] = [];
  try {
    scan(file.subarray(0, PROBED_BYTES), separator, (row) => top.length < TOP_ROWS && top.push(row));
  } catch (error) {
    // The separator may be the wrong one. A real fault comes up again when the whole file is read.
    if (!(error instanceof Failure)) throw error;
  }
  return top;
}

/** Visits each row that has content. Spaces are kept only inside quotes. */
function scan(file: Buffer, separator: string, visit: (row: Row) => void): void {
  let line = 1;
  let offset = 0;
  const badQuote = () =>
    new Failure(
      "invalid",
      `Line ${line} opens a double quote that does not close at the end of its cell.`,
      'Put quotes around the whole value and double those inside it, as in "27"" screen".',
      { line },
    );
  try {
    parse(file, {
      bom: true,
      delimiter: separator,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      trim: true,
      ignore_last_delimiters: MAX_COLUMNS + 1,
      on_record(texts: string[], { bytes: end }) {
        if (texts.length > MAX_COLUMNS && texts.slice(MAX_COLUMNS).join("").replaceAll(separator, ""))
          throw tooLarge(`Line ${line} has more than ${MAX_COLUMNS} columns.`);
        // Relaxed quotes allow 27" screen, but also let an unclosed quote swallow the lines up to the next one.
        const ranOn = (text: string) =>
          text.startsWith('"') &&
          (/[\r\n]/.test(text) || text.includes(separator)) &&
          !file.subarray(offset, end).includes(text.replaceAll('"', '""'));
        if (texts.some(ranOn)) throw badQuote();
        const cells = texts.slice(0, MAX_COLUMNS).map((text) => unguard(text) || null);
        if (!cells.every(isBlank)) visit({ line, cells });
        // The parser's own count takes a CRLF inside quotes for two lines.
        for (; offset < end; offset++)
          if (file[offset] === LF || (file[offset] === CR && file[offset + 1] !== LF)) line++;
        return null;
      },
    });
  } catch (error) {
    throw error instanceof CsvError ? badQuote() : error;
  }
}
