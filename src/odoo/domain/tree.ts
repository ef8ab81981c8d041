import { Failure } from "../../failure.ts";
import { parseLiteral } from "../python-literal.ts";

// biome-ignore format: one family of operators a line
const OPERATORS = [
  "=", "!=", ">", ">=", "<", "<=", "=?",
  "like", "not like", "ilike", "not ilike", "=like", "=ilike", "not =like", "not =ilike",
  "in", "not in", "child_of", "parent_of",
] as const;

export type Operator = (typeof OPERATORS)[number];
export type Condition = { type: "condition"; path: string; operator: Operator; value: unknown };
export type Nested = { type: "any"; path: string; negated: boolean; domain: Domain };
export type Domain = Condition | Nested | { type: "and" | "or"; parts: Domain[] } | { type: "not"; part: Domain };

// Every request in the isolate shares these two, so a stray `push` must fail.
const NO_PARTS: Domain[] = [];
Object.freeze(NO_PARTS);
export const EVERYTHING: Domain = { type: "and", parts: NO_PARTS };
export const NOTHING: Domain = { type: "or", parts: NO_PARTS };

const MAX_CONDITIONS = 1_000;
const MAX_VALUES = 10_000;
const MAX_DEPTH = 32;

const CONNECTIVES = new Map<unknown, "and" | "or" | "not">([
  ["&", "and"],
  ["|", "or"],
  ["!", "not"],
]);
const CONNECTIVE_WORD = /^(?:and|or|not|&&|\|\|)$/i;
const LIST_TEXT = /^[[(]/;

const KNOWN_OPERATORS = [...OPERATORS, "any", "not any"] as const;
const SPELLINGS = new Map<string, (typeof KNOWN_OPERATORS)[number]>([
  ...KNOWN_OPERATORS.map((operator) => [squash(operator), operator] as const),
  ["==", "="],
  ["<>", "!="],
]);

const CONDITION_FIX = 'Write each condition as [field, operator, value], as in [["name","ilike","Acme"]].';
const PREFIX_FIX =
  'Put "|" (or) and "&" (and) before their two operands and "!" (not) before its one: ' +
  '["|",A,B] is A or B, ["|","|",A,B,C] is A or B or C, and [A,B] is A and B.';

/** `path` leads from the input to an item, as in domain[2][0]. `count` is shared by the whole input. */
type Place = { path: string; depth: number; count: { conditions: number } };
type Pending = { type: "and" | "or" | "not"; index: number; missing: number; parts: Domain[] };

/**
 * Reads a list, or JSON or Python text of one. It repairs what has exactly one meaning and refuses the rest.
 * In the result no group has one part or a part of its own type, and no `not` holds a `not` or a constant.
 */
export function parseDomain(input: unknown): Domain {
  const domain = readDomain(input, { path: "domain", depth: 0, count: { conditions: 0 } });
  checkDepth(domain, 0);
  return domain;
}

function readDomain(input: unknown, place: Place): Domain {
  const list = asList(input, place);
  return list.length === 0 ? EVERYTHING : readList(list, place);
}

function asList(input: unknown, place: Place): unknown[] {
  let list = input;
  try {
    if (typeof input === "string") list = parseLiteral(input);
  } catch (error) {
    throw error instanceof Failure ? refusal(place, `cannot be read. ${error.message}`, error.fix) : error;
  }
  if (!Array.isArray(list)) throw refusal(place, `is ${describe(list)}, not a list.`, CONDITION_FIX);
  return list;
}

/** The first item tells a condition from a domain, so a damaged condition is never read as a domain. */
function readList(list: unknown[], place: Place): Domain {
  // This bounds the recursion; `checkDepth` applies the limit itself. Each `any` takes two lists, as does the top.
  if (place.depth > 2 * MAX_DEPTH + 1) throw tooDeep();
  const first = trimmed(list[0]);
  const isCondition =
    typeof first === "number" ||
    (typeof first === "string" && !CONNECTIVES.has(first) && !CONNECTIVE_WORD.test(first) && !LIST_TEXT.test(first));
  return isCondition ? readCondition(list, place) : readPrefix(list, place);
}

/** Keeps its own stack: a long chain of connectives is flat and must not cost a call each. */
function readPrefix(list: unknown[], place: Place): Domain {
  const complete: Domain[] = [];
  const pending: Pending[] = [];
  for (const [index, item] of list.entries()) {
    const type = CONNECTIVES.get(trimmed(item));
    let top = pending.at(-1);
    if (!type) {
      let operand = readOperand(item, inside(place, index));
      for (; top?.missing === 1; top = pending.at(-1)) {
        pending.pop();
        operand = top.type === "not" ? negate(operand) : combine(top.type, [...top.parts, operand]);
      }
      (top?.parts ?? complete).push(operand);
      if (top) top.missing -= 1;
    } else if (type !== "not" && type === top?.type) top.missing += 1;
    else pending.push({ type, index, missing: type === "not" ? 1 : 2, parts: [] });
  }
  const short = pending.at(-1);
  if (short)
    throw refusal(
      inside(place, short.index),
      `is ${describe(list[short.index])} with too few operands after it.`,
      PREFIX_FIX,
    );
  return combine("and", complete);
}

function readOperand(item: unknown, place: Place): Domain {
  if (typeof item === "string" && !LIST_TEXT.test(item.trim())) {
    if (!CONNECTIVE_WORD.test(item.trim())) throw refusal(place, "is text, not a condition.", CONDITION_FIX);
    throw refusal(place, `is ${describe(item)}, which domains do not use.`, PREFIX_FIX);
  }
  const list = asList(item, place);
  if (list.length === 0) throw refusal(place, "is an empty list.", `Remove it or fill it in. ${CONDITION_FIX}`);
  return readList(list, place);
}

function readCondition(list: unknown[], place: Place): Domain {
  if (++place.count.conditions > MAX_CONDITIONS) {
    throw new Failure(
      "too_large",
      `The domain has more than ${MAX_CONDITIONS} conditions.`,
      'Join conditions on the same field into one with "in", or split the request.',
    );
  }
  if (list.length !== 3) {
    throw refusal(
      place,
      `has ${list.length} ${list.length === 1 ? "item" : "items"}, but a condition has 3.`,
      CONDITION_FIX,
    );
  }
  const [path, written, value] = list;
  const operator = typeof written === "string" ? SPELLINGS.get(squash(written)) : undefined;
  if (operator === "=" && value === 1 && (path === 1 || path === 0)) return path === 1 ? EVERYTHING : NOTHING;
  if (!isPath(path)) {
    const fix = 'Use a field\'s technical name, or several joined by dots, as in "partner_id.country_id.code".';
    throw refusal(place, `starts with ${describe(path)}, which is not a field path.`, fix);
  }
  if (!operator) {
    throw refusal(place, `has ${describe(written)} as its operator.`, `Use one of: ${KNOWN_OPERATORS.join(", ")}.`);
  }
  if (operator === "any" || operator === "not any") {
    const domain = readDomain(value, inside(place, 2));
    return { type: "any", path, negated: operator === "not any", domain };
  }
  checkValue(value, inside(place, 2));
  return { type: "condition", path, operator, value };
}

/** Only the first name must start with a letter: the key of a property is random hex. */
function isPath(path: unknown): path is string {
  return typeof path === "string" && /^[A-Za-z_][\w.]*$/.test(path) && !path.split(".").includes("");
}

function checkValue(value: unknown, place: Place): void {
  const values: unknown[] = Array.isArray(value) ? value : [value];
  if (values.length > MAX_VALUES) {
    throw new Failure(
      "too_large",
      `${place.path} has more than ${MAX_VALUES} values.`,
      "Filter on what the records have in common, or split the request.",
    );
  }
  for (const [index, item] of values.entries()) {
    if (item === null || typeof item === "string" || typeof item === "boolean" || Number.isFinite(item)) continue;
    throw refusal(
      Array.isArray(value) ? inside(place, index) : place,
      `is ${describe(item)}, which is not a plain value.`,
      'Use text, a number, true, false or a flat list of them. To filter related records, use a dotted path or "any".',
    );
  }
}

function checkDepth(domain: Domain, depth: number): void {
  if (depth > MAX_DEPTH) throw tooDeep();
  if (domain.type === "any") checkDepth(domain.domain, depth + 1);
  else if (domain.type === "not") checkDepth(domain.part, depth + 1);
  else if (domain.type !== "condition") for (const part of domain.parts) checkDepth(part, depth + 1);
}

function combine(type: "and" | "or", operands: Domain[]): Domain {
  const parts = operands.flatMap((operand) => (operand.type === type ? operand.parts : operand));
  if (parts.length > 1) return { type, parts };
  return parts[0] ?? (type === "and" ? EVERYTHING : NOTHING);
}

function negate(part: Domain): Domain {
  if (part === EVERYTHING) return NOTHING;
  if (part === NOTHING) return EVERYTHING;
  return part.type === "not" ? part.part : { type: "not", part };
}

/** Odoo's prefix list. Operators are written as they are: `any` needs Odoo 17, and `not =like` and `not =ilike` 19. */
export function toOdooDomain(domain: Domain): unknown[] {
  const out: unknown[] = [];
  for (const part of domain.type === "and" ? domain.parts : [domain]) write(part, false, out);
  return out;
}

function write(domain: Domain, negated: boolean, out: unknown[]): void {
  if (domain.type === "condition") out.push([domain.path, domain.operator, domain.value]);
  else if (domain.type === "any")
    out.push([domain.path, domain.negated ? "not any" : "any", toOdooDomain(domain.domain)]);
  else if (domain.type === "not") {
    out.push("!");
    write(domain.part, !negated, out);
  } else if (domain.parts.length > 0) {
    for (let count = 1; count < domain.parts.length; count++) out.push(domain.type === "and" ? "&" : "|");
    for (const part of domain.parts) write(part, negated, out);
  } else if (negated) {
    // Odoo 14 pushes a negation down into the constant and then rejects its own [1,"!=",1]. A second "!" cancels it.
    out.push("!", [domain.type === "and" ? 0 : 1, "=", 1]);
  } else out.push([domain.type === "and" ? 1 : 0, "=", 1]);
}

/** The conditions on this level's model, in order. Those inside an `any` are on another model and are left there. */
export function leavesOf(domain: Domain): (Condition | Nested)[] {
  if (domain.type === "condition" || domain.type === "any") return [domain];
  return domain.type === "not" ? leavesOf(domain.part) : domain.parts.flatMap(leavesOf);
}

function squash(operator: string): string {
  return operator.toLowerCase().replace(/\s+|(?<=[a-z])_(?=[a-z])/g, "");
}

function trimmed(item: unknown): unknown {
  return typeof item === "string" ? item.trim() : item;
}

function inside(place: Place, index: number): Place {
  return { path: `${place.path}[${index}]`, depth: place.depth + 1, count: place.count };
}

function describe(item: unknown): string {
  if (typeof item === "string") return JSON.stringify(item.length > 60 ? `${item.slice(0, 60)}…` : item);
  if (Array.isArray(item)) return "a list";
  return typeof item === "object" && item !== null ? "an object" : String(item);
}

function refusal(place: Place, problem: string, fix: string): Failure {
  return new Failure("invalid", `${place.path} ${problem}`, fix);
}

function tooDeep(): Failure {
  return new Failure(
    "too_large",
    `The domain is nested more than ${MAX_DEPTH} deep.`,
    "Flatten it, or split the request.",
  );
}
