import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readBoolean } from "../../src/files/formats/booleans.ts";
import { dateReader } from "../../src/files/formats/dates.ts";
import { numberReader } from "../../src/files/formats/numbers.ts";
import { createWriter } from "../../src/files/formats/write.ts";
import { read } from "./support/sheets.ts";

const COLUMNS = ["text", "number", "boolean", "date", "datetime"].map((type) => ({ name: type, type }));

/** Each page is written by a new writer, from the stored state of the last. */
function write(format, pages, columns = COLUMNS) {
  let state = createWriter(format, columns).state();
  const chunks = pages.flatMap((rows) => {
    const writer = createWriter(format, columns, state);
    const written = writer.write(rows);
    state = JSON.parse(JSON.stringify(writer.state()));
    return written;
  });
  return Buffer.concat([...chunks, ...createWriter(format, columns, state).end()]);
}

const piece = fc.constantFrom(...`'"=+-@,;|\t\r\n \u00a0\ufeff\x01\uffff<&01.é😀`, "_x0041_", "_x0041", "]]>");
const moment = fc
  .date({ min: new Date("1850-01-01"), max: new Date("2200-01-01"), noInvalidDate: true })
  .map((date) => date.toISOString().slice(0, 19));
const record = fc.tuple(
  fc.option(fc.string({ unit: piece, minLength: 1, maxLength: 6 })),
  fc.oneof(
    fc.double({ min: -1e15, max: 1e15, noNaN: true }).map((n) => n + 0),
    fc.integer({ min: -99_999, max: 99_999 }).map((n) => n / 1000),
  ),
  fc.boolean(),
  moment.map((iso) => iso.slice(0, 10)),
  moment.map((iso) => `${iso}+02:00`),
);
const pages = fc.array(fc.array(record, { maxLength: 4 }), { maxLength: 3 });

test.each(["csv", "xlsx"])("reads back what it wrote as %s, resumed at every page", async (format) => {
  // A cell of a workbook keeps the wall-clock time only.
  const local = (iso) => (format === "csv" ? iso : iso.slice(0, 19).replace("T00:00:00", ""));
  const property = fc.asyncProperty(pages, async (written) => {
    const { headings, cells } = await read(write(format, written), (text) => COLUMNS.some(({ name }) => name === text));
    const number = numberReader(cells.map((row) => row[1]));
    const date = dateReader([]);
    expect(headings).toEqual(COLUMNS.map(({ name }) => name));
    expect(cells.map(([a, b, c, d, e]) => [a, number(b), readBoolean(c), date(d), local(date(e))])).toEqual(
      written.flat().map((row) => row.with(4, local(row[4]))),
    );
  });
  await fc.assert(property, { seed: 6, numRuns: 150 });
});

test("writes JSON that parses to the same records", () => {
  const property = fc.property(pages, (written) => {
    expect(JSON.parse(write("json", written).toString()).map(Object.values)).toEqual(written.flat());
  });
  fc.assert(property, { seed: 6 });
});

test("guards text in CSV and leaves numbers and dates alone", () => {
  const rows = [["=1+1", -5, true, "2027-03-04", null], ["+49 30", 1.234], ["00123", false], ["é;=1", 0], ["75001"]];
  expect(write("csv", [rows]).toString().split("\r\n")).toEqual([
    "\ufefftext,number,boolean,date,datetime",
    '"\u00a0=1+1",-5,TRUE,2027-03-04,',
    "+49 30,1.2340,,,",
    '"=""00123""",,,,',
    '"é;=1",0,,,',
    "75001,,,,",
    "",
  ]);
});

test("CSV guards text that a spreadsheet would take for a value, and no other", () => {
  const lines = (texts) =>
    String(write("csv", [texts.map((text) => [text])], COLUMNS.slice(0, 1)))
      .split("\r\n")
      .slice(1, -1);
  const values = [
    "TRUE",
    "false",
    "Mar 5",
    "SEPT2",
    "5 March 2027",
    "(123)",
    "$5",
    ".5",
    "+3312",
    "+1-555-0100",
    "+33 123",
    "-5",
  ];
  const words = ["May", "Marc 5", "True story", "(555) 123", "5 Mayfair", "+33 1 23 45 67 89", "+1 (555) 010-0100"];
  const formulas = ["=A1", "+A1", "-A1", "@A1", " =A1", "- milk", "+33 1+A1"];
  expect(lines(formulas)).toEqual(formulas.map((text) => `"\u00a0${text}"`));
  expect(lines(values)).toEqual(values.map((text) => `"=""${text}"""`));
  expect(lines(words)).toEqual(words);
});

test("a workbook keeps the offset of a time that occurs twice, and of no other", async () => {
  const times = ["01:59:59+02:00", "02:30:00+02:00", "02:30:00+01:00", "03:00:00+01:00"].map(
    (time) => `2026-10-25T${time}`,
  );
  const file = write(
    "xlsx",
    [times.map((time) => [time])],
    [{ name: "since", type: "datetime", zone: "Europe/Paris" }],
  );
  expect((await read(file)).cells.flat()).toEqual([
    { date: "2026-10-25T01:59:59" },
    times[1],
    times[2],
    { date: "2026-10-25T03:00:00" },
  ]);
});

test("refuses what Excel cannot hold, and stays where it was", () => {
  const writer = createWriter("xlsx", COLUMNS);
  writer.write([["x".repeat(32_767)]]);
  const state = writer.state();
  expect(() => writer.write([["x".repeat(32_768)]])).toThrow('"text" of record number 2 has 32768 characters');
  expect(writer.state()).toEqual(state);
  const full = createWriter("xlsx", COLUMNS, { ...state, rows: 1_048_574 });
  full.write([["last"]]);
  expect(() => full.write([["more"]])).toThrow("1048575 records at most");
});
