import { crc32, createInflateRaw } from "node:zlib";
import { type FileEntry, Uint8ArrayReader, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { Parser } from "htmlparser2";
import { Failure } from "../../failure.ts";
import { unescapeText } from "./excel.ts";
import { tooLarge } from "./table.ts";

const MB = 2 ** 20;
/** A sheet is streamed. Every other part is held in memory, so it has the lower limit. */
export const MAX_UNPACKED_BYTES = 200 * MB;
const MAX_HELD_BYTES = 30 * MB;
const MAX_PARTS = 5_000;

type Part = { entry: FileEntry; archive: Uint8Array };
type Attributes = Record<string, string | undefined>;
/** Names come without their namespace prefix. `close` gets the text since the last tag opened. */
export type Visitor = { open?(name: string, attributes: Attributes): void; close?(name: string, text: string): void };
export type Style = { format: number | string; verbatim: boolean };
export type Workbook = {
  sheets: { name: string; visible: boolean; walk(visitor: Visitor, isDone?: () => boolean): Promise<void> }[];
  strings: string[];
  styles: Style[];
  from1904: boolean;
};

export function damaged(): Failure {
  return new Failure(
    "invalid",
    "The workbook is damaged or incomplete.",
    "Open it in a spreadsheet and save it again as .xlsx.",
  );
}

export async function openWorkbook(bytes: Uint8Array): Promise<Workbook> {
  const parts = await listParts(bytes);
  const read = (path: string | undefined, visitor: Visitor) => walk(parts.get(path ?? ""), MAX_HELD_BYTES, visitor);
  const linksOf = async (path: string) => {
    const links: { id?: string; type?: string; path: string }[] = [];
    await read(path.replace(/[^/]*$/, "_rels/$&.rels"), {
      open(_name, { Id, Type, Target }) {
        const target = URL.parse(Target ?? "", `file:///${path}`)
          ?.pathname.slice(1)
          .toLowerCase();
        if (Id && target) links.push({ id: Id, type: Type?.split("/").at(-1), path: target });
      },
    });
    return links;
  };
  const main = parts.has("_rels/.rels") && (await linksOf("")).find(({ type }) => type === "officeDocument")?.path;
  if (!main || !/workbook[^/]*\.xml$/.test(main)) {
    throw new Failure(
      "invalid",
      "The file is a zip archive but not an XLSX workbook: it may be .ods, .xlsb, .numbers or .docx.",
      'Save it as "Excel Workbook (.xlsx)" or as "CSV UTF-8".',
    );
  }
  const links = await linksOf(main);
  const workbook: Workbook = { sheets: [], strings: [], styles: [], from1904: false };
  await read(main, {
    open(name, attributes) {
      if (name === "workbookPr" && isOn(attributes.date1904)) workbook.from1904 = true;
      if (name !== "sheet") return;
      const id = Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1];
      const part = parts.get(links.find((link) => link.id === id)?.path ?? "");
      workbook.sheets.push({
        name: attributes.name ?? "",
        visible: (attributes.state ?? "visible") === "visible",
        walk: (visitor, isDone) => walk(part, MAX_UNPACKED_BYTES, visitor, isDone),
      });
    },
  });
  for (const { type, path } of links) {
    if (type === "sharedStrings") await read(path, stringsInto(workbook.strings));
    if (type === "styles") await read(path, stylesInto(workbook.styles));
  }
  return workbook;
}

export function isOn(attribute: string | undefined): boolean {
  return attribute === "1" || attribute === "true";
}

function stringsInto(strings: string[]): Visitor {
  let runs = "";
  return {
    close(name, text) {
      if (name === "t") runs += unescapeText(text);
      if (name !== "si") return;
      strings.push(runs);
      runs = "";
    },
  };
}

function stylesInto(styles: Style[]): Visitor {
  const codes = new Map<string | undefined, string | undefined>();
  let list = "";
  return {
    open(name, { numFmtId, formatCode, quotePrefix }) {
      if (["numFmts", "cellStyleXfs", "cellXfs", "dxfs"].includes(name)) list = name;
      if (list === "numFmts" && name === "numFmt") codes.set(numFmtId, formatCode);
      if (list === "cellXfs" && name === "xf")
        styles.push({ format: codes.get(numFmtId) ?? Number(numFmtId ?? 0), verbatim: isOn(quotePrefix) });
    },
  };
}

async function listParts(bytes: Uint8Array): Promise<Map<string, Part>> {
  const parts = new Map<string, Part>();
  let [count, size] = [0, 0];
  try {
    const zip = new ZipReader(new Uint8ArrayReader(bytes));
    for await (const entry of zip.getEntriesGenerator()) {
      size += entry.uncompressedSize;
      if (size > MAX_UNPACKED_BYTES) throw tooLarge(`The file unpacks to more than ${MAX_UNPACKED_BYTES / MB} MB.`);
      if (++count > MAX_PARTS) throw tooLarge(`The file is a zip archive of more than ${MAX_PARTS} files.`);
      if (!entry.directory) parts.set(entry.filename.replaceAll("\\", "/").toLowerCase(), { entry, archive: bytes });
    }
  } catch (error) {
    throw error instanceof Failure ? error : damaged();
  }
  return parts;
}

async function walk(part: Part | undefined, limit: number, visitor: Visitor, isDone?: () => boolean): Promise<void> {
  if (!part) throw damaged();
  if (part.entry.uncompressedSize > limit) throw tooLarge(`The workbook's text unpacks to more than ${limit / MB} MB.`);
  const local = (name: string) => name.slice(name.indexOf(":") + 1);
  let text = "";
  // A phonetic guide repeats its cell's text in another script.
  let phonetic = false;
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        text = "";
        if (local(name) === "rPh") phonetic = true;
        visitor.open?.(local(name), attributes);
      },
      ontext(more) {
        text += more;
        if (text.length > MB) throw damaged();
      },
      onclosetag(name) {
        if (!phonetic) visitor.close?.(local(name), text);
        if (local(name) === "rPh") phonetic = false;
      },
    },
    { xmlMode: true },
  );
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: false });
  try {
    for await (const chunk of unpack(part)) {
      parser.write(decoder.decode(chunk, { stream: true }));
      if (isDone?.()) return;
    }
  } catch (error) {
    throw error instanceof Failure ? error : damaged();
  }
}

/**
 * The zip library's own `getData` does not suit a Worker: its queue is shared between requests, which can hang them,
 * and DecompressionStream unpacks far ahead of its reader.
 */
async function* unpack({ entry, archive }: Part): AsyncGenerator<Uint8Array> {
  // A local header is 30 bytes, then a name and an extra field (PKWARE APPNOTE, 4.3.7).
  const header = new DataView(archive.buffer, archive.byteOffset + entry.offset, 30);
  const start = entry.offset + 30 + header.getUint16(26, true) + header.getUint16(28, true);
  const packed = archive.subarray(start, start + entry.compressedSize);
  let [size, crc] = [0, 0];
  for await (const chunk of entry.compressionMethod === 0 ? [packed] : createInflateRaw().end(packed)) {
    size += chunk.length;
    if (size > entry.uncompressedSize) throw damaged();
    crc = crc32(chunk, crc);
    yield chunk;
  }
  if (crc !== entry.crc32) throw damaged();
}
