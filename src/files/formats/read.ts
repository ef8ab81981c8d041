import { Failure } from "../../failure.ts";
import { unfenced } from "./fence.ts";
import { opening, sniff } from "./sniff.ts";
import { type IsKnownHeading, type Sheet, tooLarge } from "./table.ts";
import { withoutTotalRow } from "./total-row.ts";

export const MAX_BYTES = 20 * 2 ** 20;
const PROBED_CHARACTERS = 256 * 1024;
const MARKUP_OR_JSON = /^\s*(<[?!a-z]|\{\s*["\\]|\[\s*[{[])/i;

/** Reads CSV, TSV or XLSX, told apart by content. Every fault of the file is thrown here, none while iterating. */
export async function readSheet(
  bytes: Uint8Array,
  { isKnownHeading, encoding }: { isKnownHeading: IsKnownHeading; encoding?: string },
): Promise<Sheet> {
  if (bytes.length > MAX_BYTES) throw tooLarge("The file is larger than 20 MB.");
  const start = opening(bytes);
  if (start.startsWith("PK\x03\x04")) {
    const { readXlsx } = await import("./read-xlsx.ts");
    return withoutTotalRow(await readXlsx(bytes, isKnownHeading));
  }
  if (start.startsWith("\xd0\xcf\x11\xe0")) throw refuse("is an old Office file (.xls) or is protected by a password");
  const content = sniff(bytes);
  if (content) throw refuse(`is a ${content.toUpperCase()}, not a spreadsheet`);
  const [{ decodeText, startOf }, { readCsv }] = await Promise.all([import("./text.ts"), import("./read-csv.ts")]);
  const text = () => unfenced(decodeText(bytes, encoding));
  const top = await startOf(text(), PROBED_CHARACTERS);
  if (MARKUP_OR_JSON.test(top)) throw refuse("holds HTML, XML or JSON, not a spreadsheet");
  return withoutTotalRow(await readCsv(top, text(), isKnownHeading));
}

function refuse(reason: string): Failure {
  return new Failure("invalid", `The file ${reason}.`, 'Save it as "Excel Workbook (.xlsx)" or as "CSV UTF-8".');
}
