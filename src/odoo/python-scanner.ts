import { Failure } from "../failure.ts";

const MAX_DEPTH = 32;

const SPACE = /\s*/y;
const NUMBER = /-?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?/y;
export const NAME = /[A-Za-z_]\w*/y;
const STRING_START = /[uUrR]?(?:'''|"""|'|")/y;
const PLAIN_TEXT = /[^\\'"\r\n]+/y;
const CODE_ESCAPE = /[0-7]{1,3}|x[\dA-Fa-f]{2}|u[\dA-Fa-f]{4}|U[\dA-Fa-f]{8}/y;
const CHARACTER = /\r\n|./sy;

export const CONSTANTS: Record<string, unknown> = {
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

export const PLAIN_VALUES =
  "Write JSON or a Python literal with plain values only: put text in quotes, separate items with commas, " +
  'and replace a call or a calculation with its result, such as "2027-01-31".';

/** The tokens and brackets of Python or JSON text. What it cannot read, it refuses with a `Failure`. */
export class Scanner {
  readonly #text: string;
  #at = 0;
  #depth = 0;

  constructor(text: string) {
    this.#text = text;
  }

  /** Where the next token starts. */
  start(): number {
    this.#take(SPACE);
    return this.#at;
  }

  /** Takes the next token if it matches. The pattern must be sticky. */
  token(pattern: RegExp): string | undefined {
    this.start();
    return this.#take(pattern);
  }

  skip(mark: string): boolean {
    if (this.#text[this.start()] !== mark) return false;
    this.#at += 1;
    return true;
  }

  expect(mark: string): void {
    if (!this.skip(mark)) throw this.unexpected(`"${mark}"`);
  }

  end(): void {
    if (this.start() < this.#text.length) throw this.unexpected("the end of the text");
  }

  /** A string or a number, if one comes next. */
  scalar(): string | number | undefined {
    const start = this.start();
    const opening = this.#take(STRING_START);
    if (opening) return this.#string(opening);
    const number = this.#take(NUMBER);
    return number === undefined ? undefined : this.#number(number, start);
  }

  /** A list, a tuple (as an array) or one item in parentheses, if one comes next. */
  sequence(read: () => unknown): { items: unknown[]; isGroup: boolean } | undefined {
    const closer = this.skip("[") ? "]" : this.skip("(") ? ")" : undefined;
    if (!closer) return undefined;
    const { items, endsInComma } = this.items(closer, read);
    return { items, isGroup: closer === ")" && items.length === 1 && !endsInComma };
  }

  /** The items after an opening bracket, up to and with `closer`. */
  items<Item>(closer: string, read: () => Item): { items: Item[]; endsInComma: boolean } {
    return this.nested(() => {
      const items: Item[] = [];
      let endsInComma = false;
      while (!this.skip(closer)) {
        if (items.length > 0 && !endsInComma) throw this.unexpected(`"," or "${closer}"`);
        items.push(read());
        endsInComma = this.skip(",");
      }
      return { items, endsInComma };
    });
  }

  /** Every recursion of a reader goes through here, so that no text can exhaust the stack. */
  nested<Result>(read: () => Result): Result {
    if (this.#depth >= MAX_DEPTH) {
      throw refusal(`Brackets are nested more than ${MAX_DEPTH} deep`, this.#at - 1, "Use a flatter value.");
    }
    this.#depth += 1;
    const result = read();
    this.#depth -= 1;
    return result;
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
      if (piece === undefined) throw this.unexpected(`the closing ${quote}`);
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
    if (written === undefined) throw this.unexpected("an escaped character");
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

  unexpected(expected: string): Failure {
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

export function refusal(problem: string, index: number, fix: string): Failure {
  return new Failure("invalid", `${problem} at character ${index + 1}.`, fix);
}

/** Whole numbers are keys in an analytic distribution, {7: 100}, which Odoo stores as JSON. */
export function isKey(value: unknown): value is string | number {
  return typeof value === "string" || Number.isInteger(value);
}
