import { Failure } from "../failure.ts";

const MAX_DEPTH = 32;

const SPACE = /\s*/y;
const NUMBER = /-?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?/y;
const NAME = /[A-Za-z_]\w*/y;
const STRING_START = /[uUrR]?(?:'''|"""|'|")/y;
const PLAIN_TEXT = /[^\\'"\r\n]+/y;
const CODE_ESCAPE = /[0-7]{1,3}|x[\dA-Fa-f]{2}|u[\dA-Fa-f]{4}|U[\dA-Fa-f]{8}/y;
const CHARACTER = /\r\n|./sy;

const CONSTANTS: Record<string, unknown> = {
  True: true,
  False: false,
  None: null,
  true: true,
  false: false,
  null: null,
};
const ESCAPES: Record<string, string> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
  "\\": "\\",
  "'": "'",
  '"': '"',
  "\n": "",
  "\r\n": "",
};

const PLAIN_VALUES =
  "Write JSON or a Python literal with plain values only: put text in quotes, separate items with commas, " +
  'and replace a call or a calculation with its result, such as "2027-01-31".';

/** Reads JSON or a Python literal, and evaluates nothing. Tuples become arrays; a bare name is a key of `names`. */
export function parseLiteral(text: string, names: Record<string, unknown> = {}): unknown {
  return new LiteralReader(text, names).whole();
}

class LiteralReader {
  readonly #text: string;
  readonly #names: Record<string, unknown>;
  #at = 0;

  constructor(text: string, names: Record<string, unknown>) {
    this.#text = text;
    this.#names = names;
  }

  whole(): unknown {
    const value = this.#value(0);
    this.#take(SPACE);
    if (this.#at < this.#text.length) throw this.#unexpected("the end of the text");
    return value;
  }

  #value(depth: number): unknown {
    this.#take(SPACE);
    const start = this.#at;
    if (this.#skip("[")) return this.#items("]", depth, () => this.#value(depth + 1)).items;
    if (this.#skip("(")) {
      const { items, endsInComma } = this.#items(")", depth, () => this.#value(depth + 1));
      return items.length === 1 && !endsInComma ? items[0] : items;
    }
    if (this.#skip("{")) return this.#dict(depth);
    const opening = this.#take(STRING_START);
    if (opening) return this.#string(opening);
    const number = this.#take(NUMBER);
    if (number) return this.#number(number, start);
    const name = this.#take(NAME);
    if (!name) throw this.#unexpected("a value");
    if (Object.hasOwn(CONSTANTS, name)) return CONSTANTS[name];
    if (Object.hasOwn(this.#names, name)) return this.#names[name];
    throw refusal(`Unknown name "${name.slice(0, 40)}"`, start, PLAIN_VALUES);
  }

  #items<Item>(closer: string, depth: number, read: () => Item): { items: Item[]; endsInComma: boolean } {
    if (depth >= MAX_DEPTH) {
      throw refusal(`Brackets are nested more than ${MAX_DEPTH} deep`, this.#at - 1, "Use a flatter value.");
    }
    const items: Item[] = [];
    let endsInComma = false;
    while (!this.#skip(closer)) {
      if (items.length > 0 && !endsInComma) throw this.#unexpected(`"," or "${closer}"`);
      items.push(read());
      endsInComma = this.#skip(",");
    }
    return { items, endsInComma };
  }

  #dict(depth: number): Record<string, unknown> {
    const keys = new Set<string>();
    const { items } = this.#items("}", depth, (): [string, unknown] => {
      const start = this.#at;
      const written = this.#value(depth + 1);
      // Whole numbers are keys in an analytic distribution, {7: 100}, which Odoo stores as JSON.
      if (typeof written !== "string" && !Number.isInteger(written)) {
        throw refusal("A key is neither text nor a whole number", start, "Put the key in quotes.");
      }
      const key = String(written);
      if (keys.has(key))
        throw refusal(`The key ${JSON.stringify(key.slice(0, 40))} is repeated`, start, "Give it once.");
      keys.add(key);
      if (!this.#skip(":")) throw this.#unexpected('":"');
      return [key, this.#value(depth + 1)];
    });
    // fromEntries defines keys, where assigning "__proto__" would set the prototype.
    return Object.fromEntries(items);
  }

  #number(written: string, start: number): number {
    const value = Number(written);
    if (/[.eE]/.test(written)) return value;
    // 010 is 8 to Python 2 and an error to Python 3 and JSON.
    if (/^-?0\d/.test(written))
      throw refusal("A number starts with 0", start, "Drop the zero, or put a code in quotes.");
    if (!Number.isSafeInteger(value)) {
      throw refusal("A whole number of 2^53 or more would lose digits", start, "Put it in quotes.");
    }
    return value;
  }

  #string(opening: string): string {
    const raw = /^r/i.test(opening);
    const quote = opening.replace(/^[ur]/i, "");
    let value = "";
    while (!this.#text.startsWith(quote, this.#at)) {
      const piece = this.#take(PLAIN_TEXT) ?? this.#take(CHARACTER);
      if (piece === undefined) throw this.#unexpected(`the closing ${quote}`);
      if (quote.length === 1 && /^[\r\n]/.test(piece)) {
        throw refusal("A line ends inside quotes", this.#at - piece.length, "Close the quotes, or write \\n.");
      }
      value += piece === "\\" ? this.#escape(raw, opening === '"') : piece;
    }
    this.#at += quote.length;
    return value;
  }

  #escape(raw: boolean, mayBeJson: boolean): string {
    const start = this.#at - 1;
    const written = (raw ? undefined : this.#take(CODE_ESCAPE)) ?? this.#take(CHARACTER);
    if (written === undefined) throw this.#unexpected("an escaped character");
    if (raw) return `\\${written}`;
    if (/^[0-7]/.test(written)) return String.fromCharCode(Number.parseInt(written, 8));
    if (/^[xuUN]/.test(written)) {
      const code = Number.parseInt(written.slice(1), 16);
      if (code <= 0x10ffff) return String.fromCodePoint(code);
      throw refusal(`Unreadable escape \\${written}`, start, "Write the character itself, or \\\\ for a backslash.");
    }
    // The one escape on which the two disagree: Python keeps the backslash.
    if (written === "/" && mayBeJson) return "/";
    // Python keeps an unknown escape as written, which `like` patterns rely on: '100\%'.
    return ESCAPES[written] ?? `\\${written}`;
  }

  #take(pattern: RegExp): string | undefined {
    const start = this.#at;
    pattern.lastIndex = start;
    if (!pattern.test(this.#text)) return undefined;
    this.#at = pattern.lastIndex;
    return this.#text.slice(start, this.#at);
  }

  #skip(mark: string): boolean {
    this.#take(SPACE);
    if (this.#text[this.#at] !== mark) return false;
    this.#at += 1;
    return true;
  }

  #unexpected(expected: string): Failure {
    const found = this.#text[this.#at];
    return found === undefined
      ? refusal(
          `Expected ${expected} but the text ends`,
          this.#at,
          "Send all of it, with every quote and bracket closed.",
        )
      : refusal(`Expected ${expected} but found ${JSON.stringify(found)}`, this.#at, PLAIN_VALUES);
  }
}

function refusal(problem: string, index: number, fix: string): Failure {
  return new Failure("invalid", `${problem} at character ${index + 1}.`, fix);
}
