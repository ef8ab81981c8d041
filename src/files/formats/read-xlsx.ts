import { format, getFormatInfo } from "numfmt";
import { Failure } from "../../failure.ts";
import { quote } from "../../json.ts";
import { columnIndex, columnName, DAYS_TO_1904, fromSerial, unescapeText } from "./excel.ts";
import { unguard } from "./keep-text.ts";
import {
  type Cell,
  emptyFile,
  findHeader,
  type Header,
  type IsKnownHeading,
  isBlank,
  MAX_COLUMNS,
  type Row,
  type Sheet,
  Table,
  TOP_ROWS,
  tooLarge,
} from "./table.ts";
import { damaged, isOn, openWorkbook, type Style, type Visitor, type Workbook } from "./workbook.ts";

type Tab = Workbook["sheets"][number];
/** `fault` says which cell has no usable value. It matters only in a row of data. */
type SheetRow = Row & { hidden: boolean; fault?: string };

const LAST_DAY = 2_958_465;

export async function readXlsx(bytes: Uint8Array, isKnownHeading: IsKnownHeading): Promise<Sheet> {
  const workbook = await openWorkbook(bytes);
  let chosen: { tab: Tab; header: Header } | undefined;
  for (const tab of workbook.sheets.filter(({ visible }) => visible)) {
    const top: Row[] = [];
    const isDone = () => top.length === TOP_ROWS;
    await tab.walk(
      rowVisitor(workbook, (row) => isDone() || top.push(row)),
      isDone,
    );
    const header = findHeader(top, isKnownHeading);
    if (header && (!chosen || header.known > 0)) chosen = { tab, header };
    if (header?.known) break;
  }
  if (!chosen) throw emptyFile();

  const { tab, header } = chosen;
  const table = new Table(header);
  let hidden = 0;
  const rows = rowVisitor(workbook, (row) => {
    if (!table.holdsData(row)) return;
    const { line, cells, fault } = row;
    if (fault)
      throw new Failure(
        "invalid",
        `On sheet ${quote(tab.name)}, ${fault}.`,
        "Correct or clear the cell in a spreadsheet, and save the file again.",
        { line },
      );
    if (row.hidden) hidden++;
    table.add({ line, cells });
  });
  await tab.walk({
    ...rows,
    open(name, attributes) {
      if (name === "mergeCell") refuseMergedRows(attributes.ref ?? "", header);
      rows.open?.(name, attributes);
    },
  });
  const others = workbook.sheets.filter((other) => other !== tab).map(({ name }) => quote(name));
  return table.finish([
    ...(others.length > 0 ? [`Only sheet ${quote(tab.name)} was read, not ${others.join(", ")}.`] : []),
    ...(hidden > 0 ? [`Rows that are hidden or filtered out were read too: ${hidden}.`] : []),
  ]);
}

/** A person sees a merged value on every row that it spans, but only the first holds it. */
function refuseMergedRows(range: string, header: Header): void {
  const [first = 0, last = 0] = range.match(/\d+/g)?.map(Number) ?? [];
  if (first <= header.line || last <= first) return;
  throw new Failure(
    "invalid",
    `Cells ${range} are merged across rows.`,
    "Unmerge them and give each row its own value.",
    { line: first },
  );
}

function rowVisitor({ strings, styles, from1904 }: Workbook, visit: (row: SheetRow) => void): Visitor {
  const numbers = styles.map((style) => numberMeaning(style, from1904));
  let row: SheetRow = { line: 0, cells: [], hidden: false };
  let cell = { column: -1, type: "n", style: 0, formula: false, value: undefined as string | undefined };

  function value(): Cell {
    const { column, type, style, formula, value } = cell;
    if (formula && (type === "str" ? value === undefined : !value)) {
      row.fault ??= `cell ${columnName(column)}${row.line} holds a formula that has not been calculated`;
      return "#";
    }
    if (!value) return null;
    if (type === "e") return { error: value };
    if (type === "b") return isOn(value);
    if (type === "d") return { date: value.slice(0, 19).replace("T00:00:00", "") };
    if (type === "n") {
      const number = Number(value);
      if (!Number.isFinite(number)) throw damaged();
      return numbers[style]?.(number) ?? number;
    }
    const text = type === "s" ? strings[Number(value)] : unescapeText(value);
    if (text === undefined) throw damaged();
    return (styles[style]?.verbatim ? text : unguard(text.trim())) || null;
  }

  return {
    open(name, { r, t, s, hidden }) {
      if (name === "row") row = { line: r ? Number(r) : row.line + 1, cells: [], hidden: isOn(hidden) };
      if (name === "row") cell.column = -1;
      if (name === "c")
        cell = {
          column: r ? columnIndex(r) : cell.column + 1,
          type: t ?? "n",
          style: Number(s ?? 0),
          formula: false,
          value: undefined,
        };
      if (name === "f") cell.formula = true;
    },
    close(name, text) {
      if (name === "v" || name === "t") cell.value = (cell.value ?? "") + text;
      if (name === "row" && !row.cells.every(isBlank)) visit(row);
      const found = name === "c" ? value() : null;
      if (found === null) return;
      if (cell.column >= MAX_COLUMNS) throw tooLarge(`Row ${row.line} has more than ${MAX_COLUMNS} columns.`);
      while (row.cells.length < cell.column) row.cells.push(null);
      row.cells[cell.column] = found;
    },
  };
}

/** What a number stands for under its format, where that is not the number itself. */
function numberMeaning({ format: code }: Style, from1904: boolean): ((number: number) => Cell) | undefined {
  const kind = typeof code === "number" ? builtInKind(code) : kindOf(code);
  const day = (serial: number) =>
    serial < 0 || serial > LAST_DAY ? serial : { date: fromSerial(serial + (from1904 ? DAYS_TO_1904 : 0)) };
  if (kind === "date" || kind === "datetime") return day;
  if (kind === "time") return (days) => format("[hh]:mm:ss", days);
  // The cell holds 0.15 where a person sees 15%, and a field may want either.
  if (kind === "percent") return (share) => `${Number((share * 100).toPrecision(15))}%`;
  if (kind === "padded")
    return (number) => (Number.isInteger(number) && number >= 0 ? format(String(code), number) : number);
  return undefined;
}

/** ECMA-376 part 1, 18.8.30, with the East Asian and Thai formats. */
function builtInKind(id: number): string {
  const within = (first: number, last: number) => id >= first && id <= last;
  if (within(18, 21) || within(32, 33) || within(45, 47)) return "time";
  if (within(14, 22) || within(27, 36) || within(50, 58) || within(71, 81)) return "date";
  return within(9, 10) ? "percent" : "number";
}

function kindOf(code: string): string {
  const [digits = ""] = code.replace(/\[[^\]]*\]|\\\.|"\."|["\\\s()/-]/g, "").split(";");
  try {
    const { type } = getFormatInfo(code);
    return type !== "error" && /^0[0#]+$/.test(digits) ? "padded" : type;
  } catch {
    // A format that cannot be parsed leaves its number as it is.
    return "number";
  }
}
