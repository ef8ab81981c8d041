import { describe, expect, it } from "vitest";
import { bucketOf, isPeriod, parseWhen, toOdooDatetime } from "../../src/records/time.ts";

// Already 1 April in UTC.
const now = Temporal.ZonedDateTime.from("2026-03-31T20:15[America/Los_Angeles]");

function read(text) {
  const when = parseWhen(text, now);
  return isPeriod(when) ? `${when.from}/${when.until}` : toOdooDatetime(when);
}

describe("parseWhen", () => {
  it.each([
    ["today", "2026-03-31/2026-04-01"],
    ["Yesterday", "2026-03-30/2026-03-31"],
    ["tomorrow", "2026-04-01/2026-04-02"],
    ["today - 1m", "2026-02-28/2026-03-01"],
    ["today+2w", "2026-04-14/2026-04-15"],
    ["2028/2/29", "2028-02-29/2028-03-01"],
    ["2026-12", "2026-12-01/2027-01-01"],
    ["2026-q4", "2026-10-01/2027-01-01"],
    ["2026-W01", "2025-12-29/2026-01-05"],
    ["2026-W53", "2026-12-28/2027-01-04"],
    [2026, "2026-01-01/2027-01-01"],
    ["now", "2026-04-01 03:15:00"],
    ["2026-01-15 14:30", "2026-01-15 22:30:00"],
    ["2026-07-15T14:30:05.9", "2026-07-15 21:30:05"],
    ["2026-07-15 14:30:00 UTC", "2026-07-15 14:30:00"],
    ["2026-07-15T14:30+0530", "2026-07-15 09:00:00"],
  ])("reads %s", (text, expected) => {
    expect(read(text)).toBe(expected);
  });

  it.each([
    "01/02/2026",
    "2026-02-30",
    "2026-13",
    "2027-W53",
    "2026-Q5",
    "2026-01-15 25:00",
    "last week",
    "",
    1767225600,
  ])("refuses %j", (text) => {
    expect(() => read(text)).toThrow("is not a date or time that has one reading");
  });

  it("refuses a time that the change of clocks skips or repeats", () => {
    expect(() => read("2026-03-08 02:30")).toThrow("is skipped");
    expect(() => read("2026-11-01 01:30")).toThrow("occurs twice");
  });
});

describe("bucketOf", () => {
  it.each([
    ["2027-01-01 07:59:59", "year", "2026"],
    ["2027-01-01 08:00:00", "quarter", "2027-Q1"],
    ["2027-01-01 08:00:00", "week", "2026-W53"],
    ["2026-07-01 06:00:00", "hour", "2026-06-30T23:00"],
    ["2026-07-01", "month", "2026-07"],
  ])("puts %s in the user's %s", (value, unit, bucket) => {
    expect(bucketOf(value, unit, now.timeZoneId)).toBe(bucket);
  });
});
