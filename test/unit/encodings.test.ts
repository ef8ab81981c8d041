import { expect, test } from "vitest";
import { readSheet } from "../../src/files/formats/read.ts";

const latin = (text) => Buffer.from(text, "latin1");
const wide = (text) => Buffer.from(text, "utf16le");
const names = async (bytes, encoding = undefined) =>
  Array.from(
    (await readSheet(bytes, { encoding, isKnownHeading: (text) => text === "name" })).rows,
    (row) => row.cells[0],
  );

test.each([
  ["Excel's Unicode text", wide("\ufeffname\tcity\r\nZoë €\tx\r\n"), undefined, "Zoë €"],
  ["big-endian UTF-16", wide("\ufeffname\nZoë €").swap16(), undefined, "Zoë €"],
  ["UTF-16 without a mark", wide("name\nZoë €"), "utf-16le", "Zoë €"],
  ["a mark, whatever is passed", Buffer.from("\ufeffname\nZoë €"), "windows-1252", "Zoë €"],
  ["Windows-1252", latin("name\nZo\xeb \x80"), "CP1252", "Zoë €"],
  ["Windows-1250", latin("name\n\xa3\xf3d\x9f"), "windows-1250", "Łódź"],
  ["Shift JIS", latin("name\n\x93\x8c\x8b\x9e"), "shift_jis", "東京"],
  ["UTF-8 that holds a replacement character", Buffer.from("name\nZo\ufffd"), undefined, "Zo\ufffd"],
  ["a tag that names another encoding", Buffer.from("name\né<meta charset=gbk>"), undefined, "é<meta charset=gbk>"],
])("reads %s", async (_title, bytes, encoding, name) => {
  expect(await names(bytes, encoding)).toEqual([name]);
});

test("no character is split between two pieces of a long file", async () => {
  const text = `\ufeffname\r\n${"é€😀\r\n".repeat(20_000)}`;
  for (const bytes of [Buffer.from(text), wide(text)]) expect(await names(bytes)).toEqual(Array(20_000).fill("é€😀"));
});

test.each([
  [latin("name\n\xa3\xf3d\x9f"), undefined, /not utf-8 text.*encoding set.*windows-1250 reads "name.nŁódź"/],
  [latin(`name\n${"Zoe and Bob\n".repeat(30_000)}Zo\xeb`), undefined, /windows-1252 reads ".*Zoë"/],
  [wide("name\nZoe"), undefined, /encoding: "utf-16le"/],
  [Buffer.from("name\nZoë"), "windows-1252", /is UTF-8.*without encoding/],
  [latin("name\nZoe?token=0123456"), "utf-16le", /utf-16le would garble/],
  [latin("name\nZo\xeb?token=0123456"), "utf-16be", /utf-16be would garble/],
  [wide("name\nZoe"), "utf-16be", /utf-16be would garble/],
  [latin("name\nZoe"), "ansi", /"ansi" is no encoding/],
])("says what to pass in place of garbled text, case %#", async (bytes, encoding, advice) => {
  const { message, fix } = await names(bytes, encoding).catch((error) => error);
  expect(`${message} ${fix}`).toMatch(advice);
});
