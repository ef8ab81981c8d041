import { expect, test } from "vitest";
import { read } from "./support/sheets.ts";

test.each([
  ["a clean file", 'name,zip\n"Zoë, Inc",01067\nBob,\n', [2, 3]],
  ["semicolons", "name;zip\nZoë, Inc;01067\nBob;", [2, 3]],
  ["tabs", 'name\tzip\n"Zoë, Inc"\t01067\nBob\t\n', [2, 3]],
  ["bars", "name|zip\nZoë, Inc|01067\nBob|\n", [2, 3]],
  ["a sep= line", "\ufeffsep=^\r\nname^zip\r\nZoë, Inc^01067\r\nBob^\r\n", [3, 4]],
  ["a mark and mixed line ends", '\ufeff"name",zip\r"Zoë, Inc",01067\r\nBob,\n', [2, 3]],
  ["a title", "Contacts, by city, 2027\nCity;Paris\n\nname;zip\nZoë, Inc;01067\nBob;", [5, 6]],
  ["empty rows and columns", '\n,name,,zip\n,,,\n,"Zoë, Inc",,01067\n  \n,Bob,,\n\n', [4, 6]],
  ["trailing separators", 'name,zip\n"Zoë, Inc",01067,\nBob,,\n', [2, 3]],
  ["stray spaces", ' name , zip\n "Zoë, Inc" , 01067\u00a0\nBob , \n', [2, 3]],
  ["a zip code that is a constant", 'name,zip\n"Zoë, Inc",="01067"\nBob,\n', [2, 3]],
  ["a zip code behind an apostrophe", 'name,zip\n"Zoë, Inc",\'01067\nBob,\n', [2, 3]],
  ["a repeated header", 'name,zip\n"Zoë, Inc",01067\n\ufeffname,zip\nBob,\n', [2, 4]],
  ["a code fence", '```csv\nname,zip\n"Zoë, Inc",01067\nBob,\n```', [2, 3]],
  ["a fence with spaces and CRLF", '\r\n``` csv \r\nname,zip\r\n"Zoë, Inc",01067\r\nBob,\r\n  ```\r\n\r\n', [2, 3]],
  ["a long fence with a media type", '````text/csv\nname,zip\n"Zoë, Inc",01067\nBob,\n`````', [2, 3]],
  ["a fence of tildes", '~~~\nname,zip\n"Zoë, Inc",01067\nBob,\n~~~\n', [2, 3]],
  ["a fence on the table's own lines", '```name,zip\n"Zoë, Inc",01067\nBob,```', [2, 3]],
  ["a fence that is not closed", '```csv\nname,zip\n"Zoë, Inc",01067\nBob,\n', [2, 3]],
])("reads %s", async (_name, file, lines) => {
  const cells = [
    ["Zoë, Inc", "01067"],
    ["Bob", null],
  ];
  expect(await read(file)).toMatchObject({ headings: ["name", "zip"], cells, lines, count: 2 });
});

test("a fence inside a cell is text, and one that closes across two pieces of a long file is still found", async () => {
  const top = '```csv\nname,zip\n"```\nx\n```",1\n';
  const long = "a".repeat(3 * 16 * 1024 - top.length - ",2\n`".length);
  expect((await read(`${top}${long},2\n\`\`\``)).cells).toEqual([
    ["```\nx\n```", "1"],
    [long, "2"],
  ]);
});

test.each(["```csv\nname\nA\n```\nThat is all.", "```\nname\nA\n```\n```\nname\nB\n```"])(
  "a fence with more text after it is refused, and never a row: %j",
  (file) => expect(read(file)).rejects.toThrow("Line 3 is a Markdown code fence"),
);

test("counts the lines inside a cell, and takes a quote inside a value", async () => {
  const sheet = await read('name,zip\r\n"a\r\nb",1\r\n27" screen,2\r\n');
  expect(sheet).toMatchObject({
    lines: [2, 4],
    cells: [
      ["a\r\nb", "1"],
      ['27" screen', "2"],
    ],
  });
  expect([...sheet.rows]).toHaveLength(2);
});

test("does not take data for the header, and says what it skipped", async () => {
  expect((await read("name,kind\nCity,Zip\n")).cells).toEqual([["City", "Zip"]]);
  expect(await read("Report\nfoo;bar;baz\n1;2;3")).toMatchObject({
    headings: ["foo", "bar", "baz"],
    notes: ["The headings are on line 2. What is above them was not read."],
  });
});

test.each([
  ["name,zip\na,1\nb\n", "Line 3 has 1 cell,"],
  ["name,zip\na,1\nb, Inc,2\n", "Line 3 has 3 cells"],
  ["name,zip\na,1\nb, Inc,\n", "Line 3 has 3 cells"],
  ['name,zip\na,1\n\n"b,2\nc,3\n', "Line 4 opens a double quote"],
  ['name,zip\n"a,1\n"b",2\n', "Line 2 opens a double quote"],
  ['"name,zip\na,1\n', "Line 1 opens a double quote"],
  [" \n,,\n", "The file is empty"],
  ["", "The file is empty"],
  ["<html><table>", "HTML, XML or JSON"],
  ["%PDF-1.4\n", "is a PDF"],
  [Buffer.from("\ufeff<html>", "utf16le"), "HTML, XML or JSON"],
  [Buffer.from("d0cf11e0a1b11ae1", "hex"), "(.xls)"],
])("refuses %j", async (file, message) => {
  await expect(read(file)).rejects.toThrow(message);
});

test("leaves out a row of totals, but not a record named Total", async () => {
  const file = "name;price\nDesk;1,5\nLamp;2\nTotal;";
  expect(await read(`${file}3,5`)).toMatchObject({
    lines: [2, 3],
    count: 2,
    notes: ["Line 4 is a total, so it was not read."],
  });
  expect(await read(`${file}7`)).toMatchObject({ lines: [2, 3, 4], notes: [] });
});

test("holds its limits", async () => {
  const file = `name\n${"abcdefghij\n".repeat(50_000)}`;
  expect((await read(file)).lines.at(-1)).toBe(50_001);
  await expect(read(`${file}a`)).rejects.toThrow("more than 50,000 rows");
  await expect(read(new Uint8Array(20 * 2 ** 20 + 1))).rejects.toThrow("larger than 20 MB");
  await expect(read(`name\n"${"a\n".repeat(600_000)}`)).rejects.toThrow("Line 2 is over 1 MB long, or opens");
  await expect(read("a,".repeat(2_000))).rejects.toThrow("more than 1000 columns");
});
