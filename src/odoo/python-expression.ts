import { CONSTANTS, isKey, NAME, Scanner } from "./python-scanner.ts";
import * as python from "./python-values.ts";

const IF = /if\b/y;
const ELSE = /else\b/y;
const OR = /or\b/y;
const AND = /and\b/y;
const NOT = /not\b/y;
const COMPARISON = /[=!<>]=|<>|[<>]|(?:not\s+in|in|is\s+not|is)\b/y;
const SUM = /[+-]/y;
const PRODUCT = /\*\*?|\/\/?|%/y;
const KEYWORD_ARGUMENT = /[A-Za-z_]\w*\s*=(?!=)/y;
const RESERVED = /^(?:and|or|not|in|is|if|else|for|lambda)$/;

/**
 * The value of a view's expression, or `undefined` when it cannot be known: bad syntax, something unsupported, or a
 * name missing from `names` that the result depends on. Never throws.
 * Tuples are arrays. An unknown item of a list or a dict stays in place as `undefined`.
 */
export function evaluate(expression: string, names: Record<string, unknown>): unknown {
  return python.known(read(expression, names).value);
}

/** Whether the expression is true, which may be known where its value is not, as in `missing or partner_id`. */
export function truthOf(expression: string, names: Record<string, unknown>): boolean | undefined {
  return python.truth(read(expression, names).value);
}

/** The free names, so that the caller can read those fields first. `parent.state` has the one name `parent`. */
export function namesIn(expression: string): string[] {
  return read(expression, {}).used;
}

function read(expression: string, names: Record<string, unknown>): { value: unknown; used: string[] } {
  try {
    return new ExpressionReader(expression, names).whole();
  } catch {
    return { value: undefined, used: [] };
  }
}

/**
 * One method for each level of precedence, loosest first. It computes as it reads, both sides of an `or` too:
 * nothing has an effect and an error is only an unknown value, so the result is that of a short circuit.
 */
class ExpressionReader {
  readonly #scanner: Scanner;
  readonly #names: Record<string, unknown>;
  readonly #used = new Set<string>();

  constructor(text: string, names: Record<string, unknown>) {
    this.#scanner = new Scanner(text);
    this.#names = names;
  }

  whole(): { value: unknown; used: string[] } {
    const value = this.#expression();
    this.#scanner.end();
    return { value, used: [...this.#used] };
  }

  #expression(): unknown {
    const value = this.#or();
    if (!this.#scanner.token(IF)) return value;
    const condition = python.truth(this.#or());
    if (!this.#scanner.token(ELSE)) throw this.#scanner.unexpected('"else"');
    const otherwise = this.#scanner.nested(() => this.#expression());
    if (condition === undefined) return undefined;
    return condition ? value : otherwise;
  }

  #or(): unknown {
    let value = this.#and();
    while (this.#scanner.token(OR)) value = python.shortCircuit(true, value, this.#and());
    return value;
  }

  #and(): unknown {
    let value = this.#not();
    while (this.#scanner.token(AND)) value = python.shortCircuit(false, value, this.#not());
    return value;
  }

  #not(): unknown {
    if (!this.#scanner.token(NOT)) return this.#comparison();
    return python.not(python.truth(this.#scanner.nested(() => this.#not())));
  }

  #comparison(): unknown {
    let left = this.#sum();
    const links: python.Truth[] = [];
    for (const operator of this.#operators(COMPARISON)) {
      const right = this.#sum();
      links.push(python.compare(operator.replace(/\s+/, " "), python.known(left), python.known(right)));
      left = right;
    }
    return links.length === 0 ? left : python.every(links);
  }

  #sum(): unknown {
    let value = this.#product();
    for (const operator of this.#operators(SUM)) value = python.calculate(operator, value, this.#product());
    return value;
  }

  #product(): unknown {
    let value = this.#signed();
    for (const operator of this.#operators(PRODUCT)) value = python.calculate(operator, value, this.#signed());
    return value;
  }

  #signed(): unknown {
    const sign = this.#scanner.token(SUM);
    if (!sign) return this.#access();
    const value = this.#scanner.nested(() => this.#signed());
    return python.calculate(sign, 0, value);
  }

  #access(): unknown {
    let value = this.#atom();
    while (true) {
      if (this.#scanner.skip("[")) {
        value = python.subscript(value, python.known(this.#scanner.nested(() => this.#expression())));
        this.#scanner.expect("]");
      } else if (this.#scanner.skip(".")) {
        const name = this.#name();
        const args = this.#arguments();
        value = args ? python.callMethod(value, name, args) : python.attribute(value, name);
      } else return value;
    }
  }

  #atom(): unknown {
    const sequence = this.#scanner.sequence(() => this.#expression());
    if (sequence) return sequence.isGroup ? sequence.items[0] : sequence.items.map(python.known);
    if (this.#scanner.skip("{")) return this.#dict();
    const scalar = this.#scanner.scalar();
    if (scalar !== undefined) return scalar;
    const name = this.#name();
    if (Object.hasOwn(CONSTANTS, name)) return CONSTANTS[name];
    const args = this.#arguments();
    if (args) return python.callFunction(name, args);
    this.#used.add(name);
    return python.attribute(this.#names, name);
  }

  #dict(): unknown {
    const { items } = this.#scanner.items("}", () => {
      const key = this.#expression();
      this.#scanner.expect(":");
      return [key, python.known(this.#expression())];
    });
    // An unknown key could be any of the others, so none of them is certain.
    return items.every(([key]) => isKey(key)) ? Object.fromEntries(items) : undefined;
  }

  /** No supported call takes keywords. They are read so that `relativedelta(days=1)` spoils only its own item. */
  #arguments(): unknown[] | undefined {
    if (!this.#scanner.skip("(")) return undefined;
    return this.#scanner.items(")", () => {
      const keyword = this.#scanner.token(KEYWORD_ARGUMENT);
      const value = this.#expression();
      return keyword ? undefined : value;
    }).items;
  }

  #name(): string {
    const name = this.#scanner.token(NAME);
    if (!name || RESERVED.test(name)) throw this.#scanner.unexpected("a name");
    return name;
  }

  *#operators(pattern: RegExp): Generator<string> {
    for (let found = this.#scanner.token(pattern); found; found = this.#scanner.token(pattern)) yield found;
  }
}
