import { canonicalJson } from "../json.ts";
import { type Condition, type Domain, leavesOf, parseDomain } from "./domain/tree.ts";
import { namesIn, truthOf } from "./python-expression.ts";
import { attribute, every, not, order, some, type Truth } from "./python-values.ts";

/** A view's condition: a Python expression (17+), a domain from `modifiers` (to 16), or a constant. */
export type ViewCondition = string | unknown[] | boolean;

/** `undefined` when the condition cannot be read, or depends on a field that `record` lacks. Never throws. */
export function holds(condition: ViewCondition, record: Record<string, unknown>): boolean | undefined {
  // An inherited view clears a condition by leaving it empty.
  if (typeof condition === "string") return condition.trim() !== "" && truthOf(condition, record);
  if (!Array.isArray(condition)) return Boolean(condition);
  const domain = readDomain(condition);
  return domain && matches(domain, record);
}

/** The keys of a record that `holds` reads. Some, such as `parent` and `context`, are not fields of the model. */
export function fieldsIn(condition: ViewCondition): string[] {
  if (typeof condition === "string") return namesIn(condition);
  const domain = Array.isArray(condition) && readDomain(condition);
  return domain ? [...new Set(leavesOf(domain).map(({ path }) => path.replace(/\..*/, "")))] : [];
}

function readDomain(list: unknown[]): Domain | undefined {
  try {
    return parseDomain(list);
  } catch {
    return undefined;
  }
}

function matches(domain: Domain, record: Record<string, unknown>): Truth {
  if (domain.type === "any") return undefined;
  if (domain.type === "not") return not(matches(domain.part, record));
  if (domain.type === "condition") {
    const actual = domain.path.split(".").reduce<unknown>(attribute, record);
    return actual === undefined ? undefined : satisfies(actual ?? false, domain);
  }
  return (domain.type === "and" ? every : some)(domain.parts.map((part) => matches(part, record)));
}

/** As Odoo 14's web client (core/domain.js) has it, not as a search would: `[]`, `0` and `false` all differ. */
function satisfies(actual: unknown, { operator, value }: Condition): Truth {
  switch (operator) {
    case "=":
    case "!=":
      return (canonicalJson(actual) === canonicalJson(value)) === (operator === "=");
    case "in":
    case "not in":
      return [actual].flat().some((item) => [value].flat().includes(item)) === (operator === "in");
    case "<":
    case "<=":
    case ">":
    case ">=":
      // Views rely on the conversions: ("count", ">", "1"), ("line_ids", "<=", 0).
      return order(operator, actual, value);
  }
  if (typeof actual !== "string" || typeof value !== "string") return undefined;
  // The client has these two the wrong way round, and anchors neither of the next two.
  if (operator === "ilike") return actual.includes(value);
  if (operator === "like") return actual.toLowerCase().includes(value.toLowerCase());
  if (operator !== "=like" && operator !== "=ilike") return undefined;
  return hasInOrder(actual.toLowerCase(), value.toLowerCase().split("%"));
}

function hasInOrder(text: string, pieces: string[]): boolean {
  let from = 0;
  for (const piece of pieces) {
    const at = text.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return true;
}
