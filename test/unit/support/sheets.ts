import { TextReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { readSheet } from "../../../src/files/formats/read.ts";

const KNOWN = ["name", "city", "zip", "price", "since"];

export async function read(file, isKnownHeading = (text) => KNOWN.includes(text.toLowerCase())) {
  const sheet = await readSheet(typeof file === "string" ? Buffer.from(file) : file, { isKnownHeading });
  const rows = [...sheet.rows];
  return { ...sheet, lines: rows.map(({ line }) => line), cells: rows.map(({ cells }) => cells) };
}

export async function zip(files) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const [name, text] of Object.entries(files)) await writer.add(name, new TextReader(text));
  return writer.close();
}

export const text = (value) => `<c t="inlineStr"><is><t>${value}</t></is></c>`;
export const row = (...cells) => `<row>${cells.join("")}</row>`;

/** A sheet whose name starts with "Hidden" is hidden. Style n has the nth format, counted from 1. */
export function workbook(sheets, { strings = "", formats = [], properties = "", after = "" } = {}) {
  const names = Object.keys(sheets);
  const link = (id, type, path) => `<Relationship Id="${id}" Type="x/${type}" Target="${path}"/>`;
  const tab = (name) => `<sheet name="${name}" r:id="${name}"${name.startsWith("Hidden") ? ' state="hidden"' : ""}/>`;
  const ids = formats.map((format, index) => (typeof format === "number" ? format : 200 + index));
  const codes = formats.map((format, index) => `<numFmt numFmtId="${200 + index}" formatCode='${format}'/>`);
  const styles = [0, ...ids].map((id) => `<xf numFmtId="${id}"/>`);
  const links = names.map((name) => link(name, "worksheet", `/xl/${name}.xml`));
  links.push(link("a", "sharedStrings", "strings.xml"), link("b", "styles", "styles.xml"));
  return zip({
    "_rels/.rels": `<Relationships>${link("a", "officeDocument", "xl/workbook.xml")}</Relationships>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${links.join("")}</Relationships>`,
    "xl/workbook.xml": `<x:workbook><x:workbookPr ${properties}/>${names.map(tab).join("")}</x:workbook>`,
    "xl/strings.xml": `<sst>${strings}</sst>`,
    "xl/styles.xml": `<styleSheet><numFmts>${codes.join("")}</numFmts><cellXfs>${styles.join("")}</cellXfs></styleSheet>`,
    ...Object.fromEntries(
      names.map((name) => [`xl/${name}.xml`, `<worksheet><sheetData>${sheets[name]}</sheetData>${after}</worksheet>`]),
    ),
  });
}
