// Python's operators on JSON values. `undefined` is a value that cannot be known, and also what Python would refuse.
import { isObject } from "../json.ts";

export type Truth = boolean | undefined;

// Whatever `x` is, `x or [1]` is truthy and `x and []` falsy, though neither has a known value.
const TRUTHY = Symbol("truthy");
const FALSY = Symbol("falsy");

/** The value without what is known only of its truth, which must not reach a caller or a list. */
export function known(value: unknown): unknown {
  return typeof value === "symbol" ? undefined : value;
}

export function truth(value: unknown): Truth {
  if (value === undefined) return undefined;
  if (typeof value === "symbol") return value === TRUTHY;
  return typeof value === "object" && value !== null ? length(value) !== 0 : Boolean(value);
}

export function not(value: Truth): Truth {
  return value === undefined ? undefined : !value;
}

export function some(values: Truth[]): Truth {
  return values.includes(true) || (values.includes(undefined) ? undefined : false);
}

export function every(values: Truth[]): Truth {
  return not(some(values.map(not)));
}

/** `or` stops at a true operand and `and` at a false one. */
export function shortCircuit(stopsAt: boolean, left: unknown, right: unknown): unknown {
  const first = truth(left);
  if (first !== undefined) return first === stopsAt ? left : right;
  if (truth(right) !== stopsAt) return undefined;
  if (right === stopsAt) return right;
  return stopsAt ? TRUTHY : FALSY;
}

export function compare(operator: string, left: unknown, right: unknown): Truth {
  if (operator === "==") return equal(left, right);
  if (operator === "!=" || operator === "<>") return not(equal(left, right));
  if (operator === "in") return contains(right, left);
  if (operator === "not in") return not(contains(right, left));
  if (operator === "is") return identical(left, right);
  if (operator === "is not") return not(identical(left, right));
  const [a, b] = [numeric(left), numeric(right)];
  return typeof a === typeof b && (typeof a === "number" || typeof a === "string") ? order(operator, a, b) : undefined;
}

/** JavaScript's `<`, `<=`, `>` and `>=`, with their conversions between types. */
export function order(operator: string, left: unknown, right: unknown): Truth {
  const [a, b] = [left, right] as [number, number];
  return { "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b }[operator];
}

function equal(left: unknown, right: unknown): Truth {
  if (left === undefined || right === undefined) return undefined;
  if (!(Array.isArray(left) && Array.isArray(right)) && !(isObject(left) && isObject(right))) {
    return numeric(left) === numeric(right);
  }
  if (length(left) !== length(right)) return false;
  return every(Object.entries(left).map(([key, item]) => Object.hasOwn(right, key) && equal(item, own(right, key))));
}

/** Python leaves the identity of anything but None, True and False to the implementation. */
function identical(left: unknown, right: unknown): Truth {
  const pair = [left, right];
  const isDefined = !pair.includes(undefined) && pair.some((value) => value === null || typeof value === "boolean");
  return isDefined ? left === right : undefined;
}

function contains(container: unknown, item: unknown): Truth {
  if (Array.isArray(container)) return some(container.map((member) => equal(member, item)));
  // An empty field is False. Python refuses `'zpl' in False`, but views are written for the web client, which says no.
  if (container === false || (typeof container === "string" && item === false)) return false;
  if (typeof container === "string") return typeof item === "string" ? container.includes(item) : undefined;
  if (!isObject(container)) return undefined;
  if (item === null) return false;
  return item === undefined || typeof item === "object" ? undefined : Object.hasOwn(container, String(numeric(item)));
}

/** A chain of sums copies its list each time, and no view needs a longer one. */
const MAX_JOINED = 10_000;

export function calculate(operator: string, left: unknown, right: unknown): unknown {
  if (operator === "+" && Array.isArray(left) && Array.isArray(right))
    return left.length + right.length > MAX_JOINED ? undefined : left.concat(right);
  if (operator === "+" && typeof left === "string" && typeof right === "string") return left + right;
  const [a, b] = [numeric(left), numeric(right)];
  if (typeof a !== "number" || typeof b !== "number") return undefined;
  const result = { "+": a + b, "-": a - b, "*": a * b, "/": a / b }[operator];
  // The bound catches a division by zero as well as lost digits. Adding 0 turns -0 into 0.
  return result !== undefined && Math.abs(result) <= Number.MAX_SAFE_INTEGER ? result + 0 : undefined;
}

export function subscript(container: unknown, key: unknown): unknown {
  const index = numeric(key);
  if (isObject(container)) return contains(container, key) ? container[String(index)] : undefined;
  return typeof index === "number" && Number.isInteger(index) ? itemsOf(container)?.at(index) : undefined;
}

export function attribute(owner: unknown, name: string): unknown {
  // Not Python, but the web client lets it through and Odoo's invoice form relies on it.
  if (Array.isArray(owner) && name === "length") return owner.length;
  return isObject(owner) ? own(owner, name) : undefined;
}

export function callFunction(name: string, args: unknown[]): unknown {
  if (args.length !== 1) return undefined;
  if (name === "bool") return truth(args[0]);
  return name === "len" ? length(args[0]) : undefined;
}

export function callMethod(owner: unknown, name: string, args: unknown[]): unknown {
  if (name !== "get" || !isObject(owner) || args.length > 2) return undefined;
  const key = known(args[0]);
  if (contains(owner, key) !== false) return subscript(owner, key);
  return args.length === 2 ? args[1] : null;
}

function own(owner: object, key: string): unknown {
  return Object.getOwnPropertyDescriptor(owner, key)?.value;
}

function length(value: unknown): number | undefined {
  return (isObject(value) ? Object.keys(value) : itemsOf(value))?.length;
}

function itemsOf(value: unknown): unknown[] | undefined {
  if (typeof value === "string") return [...value];
  return Array.isArray(value) ? value : undefined;
}

/** To Python, True is 1 and False is 0. */
function numeric(value: unknown): unknown {
  return typeof value === "boolean" ? Number(value) : value;
}
