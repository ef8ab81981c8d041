import { Failure } from "../failure.ts";
import { statePart } from "../odoo/compat/equivalents.ts";
import { supports } from "../odoo/compat/features.ts";
import { matchesLike } from "../odoo/domain/like.ts";
import { type Condition, type Domain, EVERYTHING, NOTHING, type Operator } from "../odoo/domain/tree.ts";
import { parseLiteral } from "../odoo/python-literal.ts";
import { isNumeric, isTemporal, isToMany } from "../odoo/schema.ts";
import type { Hop, Model } from "./model.ts";
import { type Reference, resolve } from "./resolve.ts";
import { isEmpty, misfit, notAChoice, toBoolean, toChoice, toNumber, toText } from "./scalars.ts";
import { idsShownWith } from "./shown-names.ts";
import { isPeriod, parseWhen, toOdooDatetime } from "./time.ts";

type Comparison = ">" | ">=" | "<" | "<=";

const OPPOSITES: Record<Comparison, Comparison> = { ">": "<=", ">=": "<", "<": ">=", "<=": ">" };
const POSITIVES: Partial<Record<Operator, Operator>> = {
  "!=": "=",
  "not in": "in",
  "not like": "like",
  "not ilike": "ilike",
  "not =like": "=like",
  "not =ilike": "=ilike",
};

export function condition(path: string, operator: Operator, value: unknown): Condition {
  return { type: "condition", path, operator, value };
}

const all = (...parts: Domain[]): Domain => ({ type: "and", parts });
const either = (...parts: Domain[]): Domain => ({ type: "or", parts });

/** One condition on one of a model's own fields, with its value as Odoo needs it. */
export async function checkCondition(hop: Hop, given: Condition, negatedOutside: boolean): Promise<Domain> {
  const operator = POSITIVES[given.operator] ?? given.operator;
  const negated = negatedOutside !== given.operator in POSITIVES;
  const { value } = given;
  if (operator === "=?" && isEmpty(value)) return negated ? NOTHING : EVERYTHING;
  if (operator === "=" || operator === "in" || operator === "=?") {
    const isListText = operator === "in" && typeof value === "string" && /^\s*[[(]/.test(value);
    const values = [isListText ? parseLiteral(value) : value].flat();
    // As in Odoo's own views, "= []" asks for an empty field.
    return checkEquality(hop, operator === "=" && values.length === 0 ? [false] : values, negated);
  }
  if (operator === "child_of" || operator === "parent_of") {
    const ids = hop.field.relation || hop.field.name === "id" ? await toIds(hop, [value].flat()) : [];
    if (ids.length === 0) throw misfit(hop, value, `${operator} compares a relation with ids or names.`);
    const part = condition(hop.field.name, operator, ids);
    return negated ? either({ type: "not", part }, unset(hop)) : part;
  }
  if (isEmpty(value) && value !== "") throw misfit(hop, value, 'To find empty values, use "=" with false.');
  if (operator in OPPOSITES) return checkComparison(hop, operator as Comparison, value, negated);
  return checkPattern(hop, operator, toText(hop, value), negated);
}

/** A model with no name to search by ignores the text: every record matches or, on Odoo 18, none does. */
export async function requireNamed(model: Model): Promise<void> {
  if ((model.find("name") ?? model.find("x_name"))?.searchable) return;
  const finds = async (method: string, ...args: unknown[]) =>
    (await model.read<unknown[]>(method, { args, context: { active_test: false } })).length > 0;
  const nonsense = (operator: Operator) => finds("name_search", crypto.randomUUID(), [], operator, 1);
  if (!(await nonsense("ilike")) && ((await nonsense("not ilike")) || !(await finds("search", [], 0, 1)))) return;
  throw new Failure("invalid", `${model.name} has no name to search by.`, "Filter on one of its fields instead.");
}

/** Odoo shows NULL as 0 or as empty text. Before 19 its filters tell them apart. */
function hidesNull({ model, field }: Hop): boolean {
  return (field.stored || field.sortable) && field.name !== "id" && !supports(model.odoo.version, "nullIsZero");
}

function unset(hop: Hop, negated = false): Domain {
  const { name, type } = hop.field;
  if (name === "id") return negated ? EVERYTHING : NOTHING;
  const isText = type === "char" || type === "text";
  const blanks = hidesNull(hop) && (isText || isNumeric(hop.field)) ? [false, isText ? "" : 0] : [false];
  const parts = blanks.map((blank) => condition(name, negated ? "!=" : "=", blank));
  return negated ? all(...parts) : either(...parts);
}

async function checkEquality(hop: Hop, values: unknown[], negated: boolean): Promise<Domain> {
  const { name, type, relation, choices } = hop.field;
  const anyOf = (parts: Domain[]) => (negated ? all(...parts) : either(...parts));
  const equals = (value: unknown) => condition(name, negated ? "!=" : "=", value);
  if (type === "boolean") return anyOf(values.map((value) => equals(toBoolean(hop, value))));

  const isBlank = (value: unknown) =>
    isEmpty(value) ||
    (relation ? value === 0 : value !== true && isNumeric(hop.field) && hidesNull(hop) && toNumber(hop, value) === 0);
  const parts: Domain[] = [];
  const given = values.filter((value) => !isBlank(value) && value !== true);
  if (values.some(isBlank)) parts.push(unset(hop, negated));
  if (values.includes(true)) parts.push(unset(hop, !negated));
  if (given.length === 0) return anyOf(parts);
  if (type === "binary") throw misfit(hop, given[0], "A file can only be compared with false.");
  if (isTemporal(hop.field)) return anyOf([...parts, ...given.map((value) => during(hop, value, negated))]);

  let keys: unknown[];
  if (relation) keys = await toIds(hop, given);
  else if (choices) keys = await toChoices(hop, given);
  else keys = given.map((value) => (isNumeric(hop.field) ? toNumber(hop, value) : toText(hop, value)));
  // Some computed fields can be searched with "=" only, and Odoo 14 writes broken SQL for a translated "not in".
  const oneByOne = (keys.length === 1 && !relation) || (negated && hop.field.translated && hidesNull(hop));
  const among = oneByOne ? anyOf(keys.map(equals)) : condition(name, negated ? "not in" : "in", keys);
  return anyOf([...parts, negated ? orNull(hop, among) : among]);
}

/** SQL's negative operators drop NULL, and older versions put it back for only some kinds of field. */
function orNull(hop: Hop, negative: Domain): Domain {
  return hidesNull(hop) && !isToMany(hop.field) ? either(negative, condition(hop.field.name, "=", false)) : negative;
}

async function toChoices(hop: Hop, values: unknown[]): Promise<unknown[]> {
  const { model, field } = hop;
  const keys: unknown[] = [];
  for (const value of values) keys.push(await toChoice(hop, value));
  const split = statePart(model.name, field.name, keys);
  if (!split || keys.includes(split.part) || !field.choices?.some(([key]) => key === split.part)) return keys;
  const { state, part, means } = split;
  model.odoo.notes.add(`state ${state} includes ${part}, which on Odoo ${model.odoo.version.name} means ${means}.`);
  return [...keys, part];
}

async function toIds(hop: Hop, values: unknown[]): Promise<number[]> {
  const unfit = values.find((value) => !Number.isInteger(value) && (typeof value !== "string" || !value.trim()));
  if (unfit !== undefined) throw misfit(hop, unfit, "Use an id or an exact name.");
  const ids = values.filter((value) => typeof value === "number");
  const names: Reference[] = values.filter((value) => typeof value === "string");
  if (names.length === 0) return ids;
  const model = hop.field.relation ? await hop.model.related(hop.field) : hop.model;
  return [...ids, ...(await resolve(model, names)).map(([id]) => id)];
}

/** The first value in a period, and the first after it. A moment lasts one second. */
function boundsOf(hop: Hop, value: unknown): [from: string, until: string] {
  const { now } = hop.model.odoo;
  const when = parseWhen(value, now);
  if (hop.field.type === "date") {
    if (isPeriod(when)) return [when.from.toString(), when.until.toString()];
    // A plain date never shifts: the day is the one that was written.
    return boundsOf(hop, /^\d{4}-\d\d-\d\d/.exec(String(value).trim())?.[0] ?? "today");
  }
  if (!isPeriod(when)) return [toOdooDatetime(when), toOdooDatetime(when.add({ seconds: 1 }))];
  const start = (day: Temporal.PlainDate) => toOdooDatetime(day.toZonedDateTime(now.timeZoneId));
  return [start(when.from), start(when.until)];
}

function during(hop: Hop, value: unknown, negated: boolean): Domain {
  const { name } = hop.field;
  const [from, until] = boundsOf(hop, value);
  if (negated) return either(condition(name, "<", from), condition(name, ">=", until), unset(hop));
  return all(condition(name, ">=", from), condition(name, "<", until));
}

async function checkComparison(hop: Hop, given: Comparison, value: unknown, negated: boolean): Promise<Domain> {
  const { field } = hop;
  const operator = negated ? OPPOSITES[given] : given;
  let part: Domain;
  if (isTemporal(field)) {
    const [from, until] = boundsOf(hop, value);
    part = condition(
      field.name,
      operator.startsWith(">") ? ">=" : "<",
      operator === ">" || operator === "<=" ? until : from,
    );
  } else if (isNumeric(field) || field.type === "many2one") {
    const number = toNumber(hop, value);
    const holdsForZero = { ">": 0 > number, ">=": 0 >= number, "<": 0 < number, "<=": 0 <= number }[operator];
    part = condition(field.name, operator, number);
    if (holdsForZero && isNumeric(field) && hidesNull(hop)) part = either(part, condition(field.name, "=", false));
  } else if (field.choices || ["char", "text"].includes(field.type)) {
    part = condition(field.name, operator, field.choices ? await toChoice(hop, value) : toText(hop, value));
  } else {
    throw misfit(hop, value, `A ${field.type} cannot be compared with ${given}. Use "=" or "in".`);
  }
  // An empty number counts as zero.
  return negated && !isNumeric(field) ? either(part, unset(hop)) : part;
}

async function checkPattern(hop: Hop, operator: Operator, text: string, negated: boolean): Promise<Domain> {
  const { model, field } = hop;
  if (isTemporal(field)) {
    const fix = 'Compare it with "=" and a day, a month (2027-01), a quarter (2027-Q1) or a year.';
    throw new Failure("invalid", `${model.nameOf(field)} is a ${field.type}, and ${operator} is for text.`, fix);
  }
  if (isNumeric(field) || ["boolean", "binary"].includes(field.type))
    throw misfit(hop, text, `${operator} is for text.`);
  if (field.choices) {
    // A choice that is newer than the cache could match too.
    await model.refresh();
    // Keys are full of underscores, so "in_" must not find out_invoice.
    const pattern = text.replace(/[\\_]/g, "\\$&");
    const caseless = operator.startsWith("=") ? "=ilike" : "ilike";
    const keys = (model.find(field.name)?.choices ?? [])
      .filter((names) => names.some((name) => matchesLike(String(name), caseless, pattern)))
      .map(([key]) => key);
    if (keys.length === 0) throw notAChoice(hop, text);
    model.odoo.notes.add(`${model.nameOf(field)} ${operator} was read as the choices ${keys.join(", ")}.`);
    return checkEquality(hop, keys, negated);
  }
  const related = field.relation ? await model.related(field) : undefined;
  if (related) await requireNamed(related);
  const shown =
    related && operator === "ilike" ? await idsShownWith(related, text, EVERYTHING, { active_test: false }) : [];
  const named = checkText(hop, operator, text, negated);
  return shown.length > 0 ? (negated ? all : either)(named, await checkEquality(hop, shown, negated)) : named;
}

function checkText(hop: Hop, operator: Operator, text: string, negated: boolean): Domain {
  const { model, field } = hop;
  const part = condition(field.name, operator, text);
  if (!negated) return part;
  if (!operator.startsWith("=") || supports(model.odoo.version, "negatedPatterns")) {
    return orNull(hop, condition(field.name, `not ${operator}` as Operator, text));
  }
  return either({ type: "not", part }, unset(hop));
}
