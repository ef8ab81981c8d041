import type { JsonObject } from "../json.ts";
import { CONSTANTS, isKey, NAME, PLAIN_VALUES, refusal, Scanner } from "./python-scanner.ts";

/** Reads JSON or a Python literal, and evaluates nothing. Tuples become arrays; a bare name is a key of `names`. */
export function parseLiteral(text: string, names: Record<string, unknown> = {}): unknown {
  const scanner = new Scanner(text);
  const value = readValue(scanner, names);
  scanner.end();
  return value;
}

function readValue(scanner: Scanner, names: JsonObject): unknown {
  const start = scanner.start();
  const sequence = scanner.sequence(() => readValue(scanner, names));
  if (sequence) return sequence.isGroup ? sequence.items[0] : sequence.items;
  if (scanner.skip("{")) return readDict(scanner, names);
  const scalar = scanner.scalar();
  if (scalar !== undefined) return scalar;
  const name = scanner.token(NAME);
  if (!name) throw scanner.unexpected("a value");
  if (Object.hasOwn(CONSTANTS, name)) return CONSTANTS[name];
  if (Object.hasOwn(names, name)) return names[name];
  throw refusal(`Unknown name "${name.slice(0, 40)}"`, start, PLAIN_VALUES);
}

function readDict(scanner: Scanner, names: JsonObject): JsonObject {
  const keys = new Set<string>();
  const { items } = scanner.items("}", (): [string, unknown] => {
    const start = scanner.start();
    const written = readValue(scanner, names);
    if (!isKey(written)) throw refusal("A key is neither text nor a whole number", start, "Put the key in quotes.");
    const key = String(written);
    if (keys.has(key)) throw refusal(`The key ${JSON.stringify(key.slice(0, 40))} is repeated`, start, "Give it once.");
    keys.add(key);
    scanner.expect(":");
    return [key, readValue(scanner, names)];
  });
  // fromEntries defines keys, where assigning "__proto__" would set the prototype.
  return Object.fromEntries(items);
}
