import { expect, test } from "vitest";
import { read, row, text, workbook, zip } from "./support/sheets.ts";

const HEADER = row(text("name"));
const column = (cells, options) => workbook({ Data: HEADER + cells.map((cell) => row(cell)).join("") }, options);
const values = async (cells, options) => (await read(await column(cells, options))).cells.flat();

test("keeps each kind of value", async () => {
  const strings = "<si><t>a &amp; b_x000D_c</t></si><si><r><t>東</t></r><r><t>京</t></r><rPh><t>トウ</t></rPh></si>";
  const cells = [
    '<c t="s"><v>0</v></c>',
    '<c t="s"><v>1</v></c>',
    text(" inline "),
    "<c><f>1+1.5</f><v>2.5</v></c>",
    '<c t="str"><f>A1</f><v>x</v></c>',
    '<c t="str"><f>""</f><v></v></c>',
    '<c t="b"><v>0</v></c>',
    '<c t="d"><v>2027-03-04T00:00:00Z</v></c>',
  ];
  expect(await values(cells, { strings })).toEqual([
    "a & b\rc",
    "東京",
    "inline",
    2.5,
    "x",
    false,
    { date: "2027-03-04" },
  ]);
});

test.each([
  [14, 46450, { date: "2027-03-04" }],
  [14, 1, { date: "1900-01-01" }],
  ["dd/mm/yyyy hh:mm", 46450.6458333333, { date: "2027-03-04T15:30:00" }],
  ["[h]:mm", 1.5, "36:00:00"],
  ["00000", 1067, "01067"],
  ["00000\\-0000", 21341234, "02134-1234"],
  ['0#" "##" "##" "##" "##', 612345678, "06 12 34 56 78"],
  ['0.00" days"', 1.234, 1.234],
  [9, 0.07, "7%"],
])("reads format %s", async (format, number, expected) => {
  expect(await values([`<c s="1"><v>${number}</v></c>`], { formats: [format] })).toEqual([expected]);
});

test("follows the 1904 system", async () => {
  const options = { formats: [14], properties: 'date1904="1"' };
  expect(await values(['<c s="1"><v>44988</v></c>'], options)).toEqual([{ date: "2027-03-04" }]);
});

test("takes the first visible sheet with a known heading, and places cells by their references", async () => {
  const data = `<row r="3"><c r="B3" t="str"><v>name</v></c>${text("zip")}</row><row r="7" hidden="1"><c r="C7"><v>1</v></c></row>`;
  expect(await read(await workbook({ Cover: row(text("Hello")), Hidden: HEADER, Data: data }))).toMatchObject({
    headings: ["name", "zip"],
    lines: [7],
    cells: [[null, 1]],
    notes: [
      'Only sheet "Data" was read, not "Cover", "Hidden".',
      "Rows that are hidden or filtered out were read too: 1.",
    ],
  });
});

test("refuses cells that have no value of their own, by place", async () => {
  await expect(values(["<c><f>1+1</f><v/></c>"])).rejects.toThrow("cell A2 holds a formula that has not");
  await expect(values([text("a")], { after: '<mergeCell ref="A2:A3"/>' })).rejects.toThrow("A2:A3 are merged");
});

test("refuses other archives, damage and a size past the limit or past what is declared", async () => {
  await expect(read(await zip({ mimetype: "opendocument" }))).rejects.toThrow("not an XLSX workbook");
  const file = Buffer.from(await column(Array(5_000).fill(text("a"))));
  await expect(read(file.subarray(0, -100))).rejects.toThrow("damaged");
  const declaring = (size) => {
    const copy = Buffer.from(file);
    copy.writeUInt32LE(size, copy.lastIndexOf("PK\x01\x02") + 24);
    return read(copy);
  };
  await expect(declaring(2 ** 30)).rejects.toThrow("unpacks to more than 200 MB");
  await expect(declaring(100)).rejects.toThrow("damaged");
  const altered = Buffer.from(file);
  altered[altered.lastIndexOf("PK\x01\x02") + 16] ^= 1;
  await expect(read(altered)).rejects.toThrow("damaged");
  expect((await read(file)).count).toBe(5_000);
});
