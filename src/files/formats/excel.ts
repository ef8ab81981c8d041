const DAY = 86_400_000;
/** The day number of 1970-01-01. Excel counts a 29 February 1900, so this holds from 1 March 1900. */
const UNIX_EPOCH = 25_569;
export const FIRST_SOUND_DAY = 61;
export const DAYS_TO_1904 = 1_462;

/** The day number of an ISO date, or of a datetime's wall-clock time: a cell has no time zone. */
export function toSerial(iso: string): number {
  return Date.parse(iso.length > 10 ? `${iso.replace(/(Z|[+-]\d\d:\d\d)$/, "")}Z` : iso) / DAY + UNIX_EPOCH;
}

export function fromSerial(serial: number): string {
  const days = serial + (serial < FIRST_SOUND_DAY - 1 ? 1 : 0) - UNIX_EPOCH;
  const iso = new Date(Math.round((days * DAY) / 1000) * 1000).toISOString();
  return iso.slice(0, 19).replace("T00:00:00", "");
}

export function columnName(index: number): string {
  return (index < 26 ? "" : columnName(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}

export function columnIndex(reference: string): number {
  let number = 0;
  for (const letter of reference.replace(/\d+$/, "")) number = number * 26 + Number.parseInt(letter, 36) - 9;
  return number - 1;
}

/** What XML cannot carry is written as _xHHHH_ (ECMA-376 part 1, 22.9.2.19). */
export function escapeText(text: string): string {
  return text
    .replace(
      /_(?=x[\da-f]{4})|(?![\t\n\x7f-\x9f])[\p{Cc}\p{Cs}\ufffe\uffff]/giu,
      (character) => `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`,
    )
    .replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function unescapeText(text: string): string {
  return text.replace(/_x([\da-fA-F]{4})_/g, (_escape, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}
