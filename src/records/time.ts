import { Failure } from "../failure.ts";
import { quote } from "../json.ts";

/** A stretch of the user's calendar, from its first day up to the day after its last. */
export type Period = { from: Temporal.PlainDate; until: Temporal.PlainDate };

export const GRANULARITIES = ["hour", "day", "week", "month", "quarter", "year"] as const;
export type Granularity = (typeof GRANULARITIES)[number];

const OFFSET_UNITS = { d: "days", w: "weeks", m: "months", y: "years" } as const;

/** Reads a day, a period or a moment as people write it in ISO order. A time with no offset is the user's. */
export function parseWhen(value: unknown, now: Temporal.ZonedDateTime): Period | Temporal.ZonedDateTime {
  const text = String(value).trim();
  try {
    const when = text.toLowerCase() === "now" ? now : (parsePeriod(text, now.toPlainDate()) ?? parseMoment(text, now));
    if (when) return when;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  throw new Failure(
    "invalid",
    `${quote(value)} is not a date or time that has one reading.`,
    `Write it year first, as in ${now.toPlainDate()} (today) or ${now.toPlainDate()} 14:30.`,
  );
}

function parsePeriod(text: string, today: Temporal.PlainDate): Period | undefined {
  const lasting = (from: Temporal.PlainDate, length: Temporal.DurationLike) => ({ from, until: from.add(length) });
  if (/^yesterday$/i.test(text)) return parsePeriod("today-1d", today);
  if (/^tomorrow$/i.test(text)) return parsePeriod("today+1d", today);
  const relative = /^today(?:\s*([+-])\s*(\d{1,4})\s*([dwmy]))?$/i.exec(text);
  if (relative) {
    const [, sign = "+", amount = "0", unit = "d"] = relative;
    const units = OFFSET_UNITS[unit.toLowerCase() as keyof typeof OFFSET_UNITS];
    return lasting(today.add({ [units]: Number(sign + amount) }), { days: 1 });
  }
  const [, year, quarter, week, month, day] =
    /^(\d{4})(?:-Q([1-4])|-W(\d\d)|[-/](\d\d?)(?:[-/](\d\d?))?)?$/i.exec(text) ?? [];
  if (!year) return undefined;
  const on = (monthNumber: number, dayNumber = 1) => new Temporal.PlainDate(Number(year), monthNumber, dayNumber);
  if (quarter) return lasting(on(Number(quarter) * 3 - 2), { months: 3 });
  if (week) {
    // 4 January is always in ISO week 1.
    const monday = on(1, 4).add({ days: 1 - on(1, 4).dayOfWeek + (Number(week) - 1) * 7 });
    return monday.weekOfYear === Number(week) ? lasting(monday, { weeks: 1 }) : undefined;
  }
  if (day) return lasting(on(Number(month), Number(day)), { days: 1 });
  return month ? lasting(on(Number(month)), { months: 1 }) : lasting(on(1), { years: 1 });
}

function parseMoment(text: string, now: Temporal.ZonedDateTime): Temporal.ZonedDateTime | undefined {
  const [, local, offset] =
    /^(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?$/i.exec(text) ?? [];
  if (!local) return undefined;
  if (!offset) return onTheClock(Temporal.PlainDateTime.from(local), now.timeZoneId);
  return Temporal.Instant.from(local + offset.replace(/utc/i, "Z")).toZonedDateTimeISO(now.timeZoneId);
}

function onTheClock(time: Temporal.PlainDateTime, zone: string): Temporal.ZonedDateTime {
  const earlier = time.toZonedDateTime(zone, { disambiguation: "earlier" });
  const later = time.toZonedDateTime(zone, { disambiguation: "later" });
  if (earlier.equals(later)) return earlier;
  throw new Failure(
    "invalid",
    `The clocks change in ${zone}, so ${time} ${earlier.toPlainDateTime().equals(time) ? "occurs twice" : "is skipped"}.`,
    `Give it with its offset: ${formatMoment(earlier)} or ${formatMoment(later)}.`,
  );
}

export function isPeriod(when: Period | Temporal.ZonedDateTime): when is Period {
  return "from" in when;
}

/** Odoo takes `YYYY-MM-DD HH:MM:SS` in UTC and nothing else. */
export function spansDays(when: Period | Temporal.ZonedDateTime): boolean {
  return isPeriod(when) && !when.from.add({ days: 1 }).equals(when.until);
}

export function toOdooDatetime(moment: Temporal.ZonedDateTime): string {
  return moment.toInstant().toString({ smallestUnit: "second" }).slice(0, -1).replace("T", " ");
}

/** Odoo writes a year before 1000 without its zeros, and dates a product's first cost in the year 1. */
export function withFullYear(text: string): string {
  return text.replace(/^\d{1,3}(?=-)/, (year) => year.padStart(4, "0"));
}

export function fromOdooDatetime(text: string, zone: string): Temporal.ZonedDateTime {
  return Temporal.Instant.from(`${withFullYear(text)}Z`).toZonedDateTimeISO(zone);
}

export function formatMoment(moment: Temporal.ZonedDateTime): string {
  return moment.toString({ smallestUnit: "second", timeZoneName: "never" });
}

/** The sortable name of the bucket that a date, or a datetime in UTC, falls in. Weeks are ISO weeks. */
export function bucketOf(value: string, granularity: Granularity, zone: string): string {
  const moment =
    value.length > 10
      ? fromOdooDatetime(value, zone)
      : Temporal.PlainDate.from(withFullYear(value)).toZonedDateTime(zone);
  const day = moment.toPlainDate().toString();
  return {
    hour: `${day}T${String(moment.hour).padStart(2, "0")}:00`,
    day,
    week: `${moment.yearOfWeek}-W${String(moment.weekOfYear).padStart(2, "0")}`,
    month: day.slice(0, 7),
    quarter: `${day.slice(0, 4)}-Q${Math.ceil(moment.month / 3)}`,
    year: day.slice(0, 4),
  }[granularity];
}
