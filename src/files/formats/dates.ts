import { badCell, decide } from "./column.ts";
import type { Cell } from "./table.ts";

export type DateOrder = "dmy" | "mdy";
/** A month's number by each of its names. A weekday, or a word such as the "de" of "4 de marzo", is 0. */
type Words = Map<string, number>;

const TIME =
  /(?:t|\b)(?<hour>\d{1,2})(?::(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,]\d+)?)?|(?= ?[ap]\.? ?m\b)) ?(?:(?<half>[ap])\.? ?m\.?)? ?(?<zone>z|utc|gmt)? ?(?<offset>[+-]\d\d(?::?\d\d)?)?$/;
/** A two-digit year below this is in the 2000s. */
const CENTURY_PIVOT = 50;

/**
 * Decides once whether the day or the month comes first. The reader gives `2027-03-04` or `2027-03-04T15:30:00`,
 * with its offset if the cell has one, and throws for anything else, an empty cell too.
 */
export function dateReader(
  cells: Iterable<Cell>,
  { order, locales = [] }: { order?: DateOrder; locales?: string[] } = {},
): (cell: Cell) => string {
  const words = wordsOf([...locales, "en-US", "en-GB"]);
  const read = (text: string, as: DateOrder) => parse(text, as, words);
  const chosen = order ?? decide<DateOrder, string>(cells, "date_order", ["dmy", "mdy"], read);
  return (cell) => {
    const date = typeof cell === "string" ? read(cell, chosen) : typeof cell === "object" ? cell?.date : undefined;
    if (date) return date;
    if (/^\d{5}([.,]\d+)?$/.test(String(cell)))
      throw badCell(
        cell,
        "a date, though it may be a spreadsheet's number for one",
        "Format its column as dates, and save the file again.",
      );
    const example = chosen === "dmy" ? "31/12/2027" : "12/31/2027";
    throw badCell(cell, "a date", `Write it like 2027-12-31 or ${example}, with a time such as 15:30 if it has one.`);
  };
}

function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .toLowerCase()
    .replace(/\s+/g, " ")
    .trim();
}

/** Takes `pt-BR`, `pt_BR` and `sr@latin`. Where two languages spell different things alike, the earlier wins. */
function wordsOf(locales: string[]): Words {
  const words: Words = new Map();
  const add = (text: string, month: number) => {
    for (const word of fold(text).match(/\p{L}+/gu) ?? []) if (!words.get(word)) words.set(word, month);
  };
  for (const name of locales) {
    const locale = /^[a-z]{2,3}(?![a-z])([_-][a-z]{2}\b)?/i.exec(name)?.[0].replace("_", "-") ?? "en";
    for (const length of ["long", "short"] as const) {
      // Many languages inflect the month beside a day.
      for (const beside of [{}, { day: "numeric", year: "numeric", weekday: length }] as const) {
        const format = new Intl.DateTimeFormat(locale, {
          ...beside,
          month: length,
          calendar: "gregory",
          timeZone: "UTC",
        });
        for (let month = 1; month <= 12; month++) {
          for (const { type, value } of format.formatToParts(Date.UTC(2027, month - 1))) {
            add(value, type === "month" && !/\d/.test(value) ? month : 0);
          }
        }
      }
    }
  }
  add("at of the 年 月 日", 0);
  return words;
}

function parse(typed: string, order: DateOrder, words: Words): string | undefined {
  if (typed.length > 80) return undefined;
  const text = fold(typed);
  const time = TIME.exec(text);
  const day = parseDay(text.slice(0, time?.index), order, words);
  if (!day || !time?.groups) return day;
  const { hour, minute = "00", second = "00", half, zone, offset } = time.groups;
  const hours = half ? (Number(hour) % 12) + (half === "p" ? 12 : 0) : Number(hour);
  if (Number(hour) > (half ? 12 : 23) || Number(minute) > 59 || Number(second) > 59) return undefined;
  const shift = offset ? `${offset.slice(0, 3)}:${offset.length > 3 ? offset.slice(-2) : "00"}` : zone ? "+00:00" : "";
  if (!/^$|^.[01]\d:[0-5]\d$/.test(shift)) return undefined;
  return `${day}T${String(hours).padStart(2, "0")}:${minute}:${second}${shift}`;
}

function parseDay(text: string, order: DateOrder, words: Words): string | undefined {
  const plain = text.replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3").replace(/(?<=\d)(st|nd|rd|th|er|o)\b/g, "");
  const numbers = plain.match(/\d+/g) ?? [];
  const names = (plain.match(/\p{L}+/gu) ?? []).map((word) => words.get(word));
  const [named, ...others] = names.filter(Boolean);
  if (names.includes(undefined) || others.length > 0 || numbers.length !== (named ? 2 : 3)) return undefined;
  const [a = "", b = "", c = ""] = numbers;
  if (named) return a.length === 4 ? isoDate(a, named, b) : isoDate(b, named, a);
  if (a.length === 4 || /[年년]/.test(plain)) return isoDate(a, b, c);
  return order === "dmy" ? isoDate(c, b, a) : isoDate(c, a, b);
}

function isoDate(years: string, months: string | number, days: string): string | undefined {
  if (years.length !== 2 && years.length !== 4) return undefined;
  const century = years.length === 4 ? "" : Number(years) < CENTURY_PIVOT ? "20" : "19";
  const iso = `${century}${years}-${String(months).padStart(2, "0")}-${days.padStart(2, "0")}`;
  // A day that its month lacks rolls over, and so comes back changed.
  return new Date(`${iso}T00:00:00Z`).toJSON()?.startsWith(iso) ? iso : undefined;
}
