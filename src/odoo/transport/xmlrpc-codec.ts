import { Tokenizer } from "htmlparser2";
import { Failure } from "../../failure.ts";

type XmlRpcResponse = { value: unknown } | { fault: { code: number | string; text: string } };
type Element = { tag: string; text: string; children: { tag: string; value: unknown }[] };

// XML 1.0, section 2.2. Not even a character reference can carry these.
const NOT_XML = /[^\t\n\r -\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/u;
const DECLARATION = /^xml\s+version=(["'])1\.\d\1(?:\s+(?:encoding|standalone)=(["'])[\w.-]+\2){0,2}\s*$/;
const BLANK = /^[ \t\r\n]*$/;

/** As in JSON, `undefined` is left out of a struct and is nil elsewhere. */
export function encodeCall(method: string, params: unknown[]): string {
  const out = [`<?xml version="1.0"?><methodCall><methodName>${escapeText(method)}</methodName><params>`];
  for (const param of params) {
    out.push("<param>");
    writeValue(param, out);
    out.push("</param>");
  }
  out.push("</params></methodCall>");
  return out.join("");
}

function writeValue(value: unknown, out: string[]): void {
  out.push("<value>");
  if (value === null || value === undefined) out.push("<nil/>");
  else if (typeof value === "boolean") out.push(`<boolean>${Number(value)}</boolean>`);
  else if (typeof value === "number") out.push(encodeNumber(value));
  else if (typeof value === "string") out.push(`<string>${escapeText(value)}</string>`);
  else if (Array.isArray(value)) {
    out.push("<array><data>");
    for (const item of value) writeValue(item, out);
    out.push("</data></array>");
  } else if (Object.prototype.toString.call(value) === "[object Object]") {
    out.push("<struct>");
    for (const [name, member] of Object.entries(value)) {
      if (member === undefined) continue;
      out.push(`<member><name>${escapeText(name)}</name>`);
      writeValue(member, out);
      out.push("</member>");
    }
    out.push("</struct>");
  } else throw new TypeError("Only JSON values can be sent over XML-RPC");
  out.push("</value>");
}

function encodeNumber(value: number): string {
  if (!Number.isFinite(value)) throw new Failure("invalid", `${value} cannot be sent to Odoo.`, "Use a finite number.");
  if (!Number.isSafeInteger(value)) return `<double>${value}</double>`;
  return value === (value | 0) ? `<int>${value}</int>` : `<i8>${value}</i8>`;
}

function escapeText(text: string): string {
  const forbidden = NOT_XML.exec(text);
  if (forbidden) {
    const name = `U+${forbidden[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
    throw new Failure(
      "invalid",
      `A text holds ${name} at character ${forbidden.index + 1}, which XML-RPC cannot carry.`,
      `Remove ${name} from the text, or ask the admin to connect to Odoo over JSON-RPC or JSON-2.`,
    );
  }
  // Odoo's parser would turn a raw \r into \n (XML 1.0, section 2.11).
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("\r", "&#13;");
}

class Malformed extends Error {}

function check(condition: unknown): asserts condition {
  if (!condition) throw new Malformed();
}

/**
 * Gives `undefined` unless `xml` is one complete, well-formed methodResponse. Unlike an XML parser, it keeps raw
 * carriage returns and control characters: Odoo writes them unescaped, and they are part of the record.
 */
export function decodeResponse(xml: string): XmlRpcResponse | undefined {
  try {
    return only(readDocument(xml), "methodResponse") as XmlRpcResponse;
  } catch (error) {
    if (error instanceof Malformed) return undefined;
    throw error;
  }
}

/** The tokenizer skips what it does not understand, so each token must start at `at`, where the last one ended. */
function readDocument(xml: string): Element {
  const parents: Element[] = [];
  let current: Element = { tag: "", text: "", children: [] };
  let at = 0;

  const refuse = () => check(false);
  const close = (tag: string) => {
    const parent = parents.pop();
    check(parent && tag === current.tag);
    parent.children.push({ tag, value: decodeElement(current) });
    current = parent;
  };
  const endTag = (from: number, end: number) => {
    check(end === from || (end > from && BLANK.test(xml.slice(from, end))));
    at = end + 1;
  };

  const tokenizer = new Tokenizer(
    // Its entity decoder lets unknown entities through and replaces bad references.
    { xmlMode: true, decodeEntities: false },
    {
      onopentagname(start, end) {
        check(start === at + 1);
        parents.push(current);
        current = { tag: xml.slice(start, end), text: "", children: [] };
        at = end;
      },
      onopentagend: (end) => endTag(at, end),
      onselfclosingtag(end) {
        endTag(at, end - 1);
        at = end + 1;
        close(current.tag);
      },
      onclosetag(start, end) {
        check(start === at + 2);
        endTag(end, xml.indexOf(">", end));
        close(xml.slice(start, end));
      },
      ontext(start, end) {
        check(start === at);
        const text = xml.slice(start, end);
        current.text += parents.length > 0 ? unescapeText(text) : text;
        at = end;
      },
      oncdata(start, end, closing) {
        check(parents.length > 0 && start === at + "<![CDATA[".length && closing === 2);
        current.text += xml.slice(start, end - closing);
        at = end + 1;
      },
      oncomment(_start, end) {
        check(xml.startsWith("<!--", at) && xml.indexOf("--", at + 4) === end - 2 && xml[end] === ">");
        at = end + 1;
      },
      onprocessinginstruction(start, end) {
        check(start === 2 && DECLARATION.test(xml.slice(start, end)));
        at = end + 2;
      },
      onend: () => check(at === xml.length && parents.length === 0),
      ondeclaration: refuse,
      onattribname: refuse,
      onattribdata: refuse,
      onattribentity: refuse,
      onattribend: refuse,
      ontextentity: refuse,
    },
  );
  tokenizer.write(xml);
  tokenizer.end();
  return current;
}

const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };

function unescapeText(text: string): string {
  return text.replace(/&(?:(lt|gt|amp|quot|apos)|#(\d+|x[\dA-Fa-f]+));|[&<]|]]>/g, (_, name?: string, digits = "") => {
    if (name) return ENTITIES[name] as string;
    // Stray markup has no digits and so reads as U+0000, which is refused.
    const code = Number(`0${digits}`);
    check(code <= 0x10ffff && !NOT_XML.test(String.fromCodePoint(code)));
    return String.fromCodePoint(code);
  });
}

const SCALARS = new Map<string, (text: string) => unknown>([
  ["string", (text) => text],
  ["int", decodeInteger],
  ["i4", decodeInteger],
  ["i8", decodeInteger],
  ["double", decodeDouble],
  ["boolean", (text) => matching(text, /^[01]$/) === "1"],
  ["nil", decodeNil],
  ["base64", decodeBytes],
  ["dateTime.iso8601", decodeDatetime],
]);

function decodeElement(element: Element): unknown {
  const { tag, text, children } = element;
  const first = children[0];
  switch (tag) {
    case "methodResponse":
      return first?.tag === "fault" ? { fault: only(element, "fault") } : { value: only(element, "params") };
    case "fault": {
      const { faultCode: code, faultString: text } = Object(only(element, "value")) as Record<string, unknown>;
      check((typeof code === "number" || typeof code === "string") && typeof text === "string");
      return { code, text };
    }
    case "params":
      return only(element, "param");
    case "param":
      return only(element, "value");
    case "value":
      if (!first) return text;
      check(first.tag === "array" || first.tag === "struct" || SCALARS.has(first.tag));
      return only(element, first.tag);
    case "array":
      return only(element, "data");
    case "data":
      return all(element, "value");
    case "struct":
      // fromEntries defines keys, where assigning "__proto__" would set the prototype.
      return Object.fromEntries(all(element, "member") as [string, unknown][]);
    case "member":
      check(BLANK.test(text) && children.length === 2 && first?.tag === "name" && children[1]?.tag === "value");
      return [first.value, children[1].value];
    default: {
      const decode = SCALARS.get(tag === "name" ? "string" : tag);
      check(decode && !first);
      return decode(text);
    }
  }
}

function all({ text, children }: Element, tag: string): unknown[] {
  check(BLANK.test(text) && children.every((child) => child.tag === tag));
  return children.map((child) => child.value);
}

function only(element: Element, tag: string): unknown {
  check(element.children.length === 1);
  return all(element, tag)[0];
}

function matching(text: string, pattern: RegExp): string {
  check(pattern.test(text));
  return text;
}

function decodeNil(text: string): null {
  check(BLANK.test(text));
  return null;
}

/** Past 2^53 this is the nearest double, as it is over JSON. */
function decodeInteger(text: string): number {
  return Number(matching(text.trim(), /^[+-]?\d+$/));
}

/** Python writes a float with `repr`, which has words for those that are not finite. */
function decodeDouble(text: string): number {
  const number = matching(text.trim(), /^(?:[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?|-?inf|nan)$/);
  return Number(number.replace("inf", "Infinity"));
}

function decodeDatetime(text: string): string {
  const pattern = /^(\d{4})-?(\d\d)-?(\d\d)T(\d\d:\d\d:\d\d)$/;
  return matching(text.trim(), pattern).replace(pattern, "$1-$2-$3 $4");
}

/** Over JSON-RPC, Odoo gives bytes as text: UTF-8, failing that Latin-1. A binary field's bytes are base64 already. */
function decodeBytes(text: string): string {
  let latin1: string | undefined;
  try {
    latin1 = atob(text);
    if (!/[\x80-\xff]/.test(latin1)) return latin1;
    const bytes = Uint8Array.from(latin1, (byte) => byte.charCodeAt(0));
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    check(latin1 !== undefined);
    return latin1;
  }
}
