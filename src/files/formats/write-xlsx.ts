import { Failure } from "../../failure.ts";
import { quote } from "../../json.ts";
import { columnName, escapeText, FIRST_SOUND_DAY, toSerial } from "./excel.ts";
import { isAtRisk } from "./keep-text.ts";
import type { Column, Layout, Value, WriterState } from "./write.ts";
import { streamedZip } from "./zip.ts";

const MAX_SHEET_ROWS = 1_048_576;
const MAX_CELL_CHARACTERS = 32_767;

const XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const LINKS = `${SCHEMAS}/officeDocument/2006/relationships`;
const SHEET = "xl/worksheets/sheet1.xml";
/** Places in `cellXfs`. Verbatim is Excel's own unseen apostrophe: the text stays text when edited, and is read back as it is. */
const STYLE = { plain: 0, heading: 1, date: 2, datetime: 3, verbatim: 4 };

const override = (path: string, type: string) =>
  `<Override PartName="/${path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;
const links = (...targets: [type: string, path: string][]) =>
  `${XML}<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${targets.map(([type, path]) => `<Relationship Id="${type}" Type="${LINKS}/${type}" Target="${path}"/>`).join("")}</Relationships>`;

const PARTS = {
  "[Content_Types].xml": `${XML}<Types xmlns="${SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
${override("xl/workbook.xml", "sheet.main")}${override("xl/styles.xml", "styles")}${override(SHEET, "worksheet")}</Types>`,
  "_rels/.rels": links(["officeDocument", "xl/workbook.xml"]),
  "xl/_rels/workbook.xml.rels": links(["worksheet", "worksheets/sheet1.xml"], ["styles", "styles.xml"]),
  "xl/workbook.xml": `${XML}<workbook ${MAIN} xmlns:r="${LINKS}"><bookViews><workbookView/></bookViews>
<sheets><sheet name="Export" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
  "xl/styles.xml": `${XML}<styleSheet ${MAIN}>
<numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/>
<numFmt numFmtId="165" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="5"><xf numFmtId="0" fontId="0" xfId="0"/><xf numFmtId="0" fontId="1" xfId="0" applyFont="1"/>
<xf numFmtId="164" fontId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="165" fontId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="0" fontId="0" xfId="0" quotePrefix="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`,
};

/** Strings are inline: a table of shared ones would grow with the export. */
export function xlsx(columns: Column[], state: WriterState): Layout {
  const zip = streamedZip(PARTS, SHEET, state);
  const letters = columns.map((_column, index) => columnName(index));

  const longDays = new Map<string, boolean>();

  function occursTwice(iso: string, zone: string): boolean {
    const day = iso.slice(0, 10);
    if (!longDays.has(day)) longDays.set(day, Temporal.PlainDate.from(day).toZonedDateTime(zone).hoursInDay > 24);
    if (!longDays.get(day)) return false;
    const time = Temporal.PlainDateTime.from(iso.slice(0, 19));
    return !time.toZonedDateTime(zone).equals(time.toZonedDateTime(zone, { disambiguation: "later" }));
  }

  function cell(value: Value, index: number, line: number): string {
    if (value === null || value === "") return "";
    const open = `<c r="${letters[index]}${line}"`;
    if (typeof value === "number") return `${open}><v>${value}</v></c>`;
    if (typeof value === "boolean") return `${open} t="b"><v>${Number(value)}</v></c>`;
    const { name, type, zone } = columns[index] as Column;
    if ((type === "date" || type === "datetime") && /^\d{4}-\d\d-\d\d/.test(value)) {
      const serial = toSerial(value);
      // Excel has no earlier days, and no offsets to tell the two of a repeated hour apart, so those stay text.
      if (serial >= FIRST_SOUND_DAY && !(type === "datetime" && zone && occursTwice(value, zone)))
        return `${open} s="${STYLE[type]}"><v>${serial}</v></c>`;
    }
    if (value.length > MAX_CELL_CHARACTERS) {
      const message = `${quote(name)} of record number ${line - 1} has ${value.length} characters, and an Excel cell holds ${MAX_CELL_CHARACTERS}.`;
      throw new Failure("too_large", message, "Leave that field out, or export as csv or json.");
    }
    const style = line === 1 ? STYLE.heading : isAtRisk(value) || value !== value.trim() ? STYLE.verbatim : STYLE.plain;
    return `${open} s="${style}" t="inlineStr"><is><t xml:space="preserve">${escapeText(value)}</t></is></c>`;
  }

  const row = (values: Value[], line: number) =>
    `<row r="${line}">${values.map((value, index) => cell(value, index, line)).join("")}</row>`;

  return {
    start: () => [
      ...zip.start(),
      zip.append(`${XML}<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
<cols><col min="1" max="${columns.length}" width="20" customWidth="1"/></cols>
<sheetData>${row(
        columns.map(({ name }) => name),
        1,
      )}`),
    ],
    page(rows) {
      if (state.rows + rows.length >= MAX_SHEET_ROWS) {
        throw new Failure(
          "too_large",
          `An Excel sheet holds ${MAX_SHEET_ROWS - 1} records at most.`,
          "Export as csv or json instead.",
        );
      }
      return [zip.append(rows.map((values, index) => row(values, state.rows + index + 2)).join(""))];
    },
    end: () => zip.end("</sheetData></worksheet>"),
  };
}
