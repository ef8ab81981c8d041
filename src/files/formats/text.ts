import { Buffer, isUtf8 } from "node:buffer";
import { Readable } from "node:stream";
import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { DecodeStream } from "encoding-sniffer";
import { Failure } from "../../failure.ts";
import { quote } from "../../json.ts";
import { piecesOf } from "../pieces.ts";

/** What Excel saves "CSV" in across Europe and the Americas. */
const USUAL_CODE_PAGES = ["windows-1252", "windows-1250", "windows-1251", "macintosh"];
const UNDECODED = "\ufffd";
const PIECE_BYTES = 16 * 1024;
const SHOWN_BYTES = 20;

/**
 * A file's text, piece by piece. A byte-order mark decides, and without one `encoding` does: nothing is guessed. It
 * throws where the text comes out garbled.
 */
export async function* decodeText(bytes: Uint8Array, encoding = "utf-8"): AsyncGenerator<string> {
  const name = normalizeEncoding(encoding);
  if (!name || name === "replacement") {
    throw new Failure("invalid", `${quote(encoding)} is no encoding.`, "Use a name such as windows-1252 or shift_jis.");
  }
  const isUnicode = isUtf8(bytes);
  let size = 0;
  for await (const text of Readable.from(piecesOf(bytes, PIECE_BYTES)).pipe(new DecodeStream({ userEncoding: name }))) {
    if (text.includes("\0")) {
      const fix = 'If it is UTF-16 text without a byte-order mark, call again with encoding: "utf-16le".';
      throw new Failure("invalid", "The file is not text: it has zero bytes.", fix);
    }
    // Any bytes pass for UTF-16, two to a character. Real text has a space, a digit or a line's end among them.
    if (size === 0 && name.startsWith("utf-16") && !/\p{ASCII}/u.test(text))
      throw new Failure("invalid", `Reading the file as ${name} would garble it.`, "Call again without encoding.");
    if (!isUnicode && text.includes(UNDECODED)) throw undecodable(bytes, name);
    size += Buffer.byteLength(text);
    yield text;
  }
  // A code page makes two or more letters of each that UTF-8 has beyond ASCII.
  if (isUnicode && size > bytes.length && !name.startsWith("utf"))
    throw new Failure("invalid", `The file is UTF-8, and ${name} would garble it.`, "Call again without encoding.");
}

/** At least so many characters, if the text has them. */
export async function startOf(pieces: AsyncIterable<string>, characters: number): Promise<string> {
  let start = "";
  for await (const piece of pieces) {
    start += piece;
    if (start.length >= characters) break;
  }
  return start;
}

/** Shows the same few bytes in each code page, as only a reader can tell which of them makes words. */
function undecodable(bytes: Uint8Array, name: string): Failure {
  const at = bytes.findIndex((byte) => byte > 0x7f);
  const around = bytes.subarray(Math.max(0, at - SHOWN_BYTES), at + 2 * SHOWN_BYTES);
  const readings = USUAL_CODE_PAGES.map((page) => `${page} reads ${quote(legacyHookDecode(around, page))}`);
  return new Failure(
    "invalid",
    `The file is not ${name} text, and does not say which encoding it has.`,
    `Call again with the same file, and encoding set to the one that reads right: ${readings.join(", ")}. ` +
      "Others work too, such as shift_jis or gbk.",
  );
}
