import { expect, test } from "vitest";
import { readBoolean } from "../../src/files/formats/booleans.ts";
import { dateReader } from "../../src/files/formats/dates.ts";
import { numberReader } from "../../src/files/formats/numbers.ts";

const numbers = (cells, options) => cells.map(numberReader(cells, options));
const dates = (cells, options) => cells.map(dateReader(cells, options));

test.each([
  [
    ["1,234", "2.5", 7],
    [1234, 2.5, 7],
  ],
  [
    ["1,234", "2,5"],
    [1.234, 2.5],
  ],
  [
    ["1.234", "1.234.567"],
    [1234, 1234567],
  ],
  [
    ["0,125", "1234,567"],
    [0.125, 1234.567],
  ],
  [
    ["1\u202f234,50 €", "EUR 3", "12,-", "kr. 5"],
    [1234.5, 3, 12, 5],
  ],
  [
    ["CHF 1’234.50", "1,23,456", "$.50", "1e-7"],
    [1234.5, 123456, 0.5, 1e-7],
  ],
  [
    ["($1,200.00)", "−5", "5-", "-$5", "$ -5", "+5"],
    [-1200, -5, -5, -5, -5, 5],
  ],
])("reads the numbers %j", (cells, expected) => {
  expect(numbers(cells)).toEqual(expected);
});

test("asks for the decimal sign where the column does not settle it", () => {
  expect(() => numbers(["1,234", "5", 2.5])).toThrow('"1,234" can be 1234 or 1.234');
  expect(() => numbers(["1,234", "2.5", "2,5"])).toThrow(
    expect.objectContaining({ fix: expect.stringContaining("decimal") }),
  );
  expect(numbers(["1,234"], { decimal: "," })).toEqual([1.234]);
  expect(() => numbers(["1.5", "2.5", "3,5"])).toThrow('"3,5" is not a number');
});

test.each(["abc", "5 kg", "1,23.4", "1 2", "--5", "(-5)", "15%", "$", "1$2", "12345678901234567", "1e999", true, null])(
  "refuses %j as a number",
  (cell) => {
    expect(() => numbers([cell])).toThrow("number.");
  },
);

test.each([
  [
    ["03/04/2027", "13/04/2027"],
    ["2027-04-03", "2027-04-13"],
  ],
  [
    ["3/4/27", "4/13/85"],
    ["2027-03-04", "1985-04-13"],
  ],
  [
    ["04.04.2027", { date: "2027-03-04" }],
    ["2027-04-04", "2027-03-04"],
  ],
  [
    ["4/13/2027 12:05 AM", "4/13/2027, 3 p.m."],
    ["2027-04-13T00:05:00", "2027-04-13T15:00:00"],
  ],
  [
    ["2027-03-04T15:30:00.000Z", "2027-03-04 15:30 -0530"],
    ["2027-03-04T15:30:00+00:00", "2027-03-04T15:30:00-05:30"],
  ],
])("reads the dates %j", (cells, expected) => {
  expect(dates(cells)).toEqual(expected);
});

test.each([
  "2027/3/4",
  "20270304",
  "4-Mar-27",
  "Thursday, March 4th, 2027",
  "4. März 2027",
  "4 de marzo de 2027",
  "4 марта 2027 г.",
  "2027年3月4日",
])("reads %s", (cell) => {
  expect(dates([cell], { locales: ["de_DE", "es_419", "ru_RU", "sr@latin"] })).toEqual(["2027-03-04"]);
});

test("asks for the order where the column does not settle it", () => {
  expect(() => dates(["03/04/2027", "2027-12-31"])).toThrow('"03/04/2027" can be 2027-04-03 or 2027-03-04');
  expect(dates(["03/04/2027"], { order: "mdy" })).toEqual(["2027-03-04"]);
});

test.each([
  "2027-02-29",
  "13/13/2027",
  "March 2027",
  "4 Smarch 2027",
  "2027-03-04 25:00",
  "2027-03-04 15:30 EST",
  46450,
])("refuses %j as a date", (cell) => {
  expect(() => dates([cell])).toThrow("is not a date");
});

test("reads yes and no", () => {
  expect([true, 1, "Yes", " WAHR ", "x", "sí"].map(readBoolean)).toEqual(Array(6).fill(true));
  expect([false, 0, "No", "FAUX", null].map(readBoolean)).toEqual(Array(5).fill(false));
  expect(() => readBoolean("maybe")).toThrow('"maybe" is not a yes or a no');
});
