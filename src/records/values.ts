import { Failure, failedWith } from "../failure.ts";
import { isObject, type JsonObject } from "../json.ts";
import { isNumeric, isToMany } from "../odoo/schema.ts";
import type { Named, Row } from "../odoo/session.ts";
import { ByField } from "./by-field.ts";
import { choicesOf, type Surroundings, taxUseOf } from "./choices.ts";
import { type Edit, readEdits } from "./commands.ts";
import { companionsOf } from "./companions.ts";
import { asHtml } from "./html.ts";
import { kindField, requireSaveable } from "./invoices.ts";
import { Lookups } from "./lookups.ts";
import type { Hop, Model } from "./model.ts";
import type { ShownValue } from "./plan.ts";
import { throwTogether } from "./resolve.ts";
import { isEmpty, misfit, toBoolean, toChoice, toNumber, toText } from "./scalars.ts";
import { formatMoment, isPeriod, parseWhen, spansDays, toOdooDatetime } from "./time.ts";
import { requireWritable } from "./writable.ts";

/** Each unknown name costs a search for the nearest one. */
const MAX_PROBLEMS = 1000;

/** One record's values as Odoo takes them, and as a person reads them. */
export type Converted = { values: JsonObject; shown: ShownValue[] };

type Pair = [forOdoo: unknown, shown: unknown];

/** `records` are the ones being changed, with their state and company. A new record has none. */
type Place = Surroundings & {
  lookups: Lookups;
  failures: Map<string, Failure>;
  where: string;
  records?: Row[];
};

/** Checks and converts the values of every record before any is written. All errors come together. */
export async function convertValues(model: Model, list: JsonObject[], records?: Row[]): Promise<Converted[]> {
  const lookups = new Lookups();
  const shared = (name: string) => {
    const ids = new Set(records?.map((record) => (record[name] as Row | undefined)?.id));
    return ids.size === 1 ? [...ids][0] : undefined;
  };
  const around = { companyId: shared("company_id"), countryId: shared("country_id") };
  // Each pass converts what it can and queues the names that it meets for the next.
  for (;;) {
    const failures = new Map<string, Failure>();
    const converted: Converted[] = [];
    for (const [index, given] of list.entries()) {
      const where = list.length > 1 ? `values[${index}].` : "";
      converted.push(await convertRecord(model, given, { lookups, failures, where, records, ...around }));
    }
    if (await lookups.run()) continue;
    throwTogether([...failures.values()]);
    return converted;
  }
}

async function convertRecord(model: Model, given: JsonObject, outer: Place): Promise<Converted> {
  const converted: Converted = { values: {}, shown: [] };
  const place = { ...outer, taxUse: outer.taxUse ?? taxUseOf(model, outer.records ?? []) };
  const kind = kindField(model);
  // These come first, because they decide which tax, account or state a name means.
  const isFirst = (name: string) =>
    Number(name === "company_id" || name === "country_id" || (kind !== undefined && model.find(name) === kind));
  const entries = Object.entries(given).sort(([a], [b]) => isFirst(b) - isFirst(a));
  for (const [name, value] of entries) {
    if (place.failures.size >= MAX_PROBLEMS) break;
    try {
      const field = await model.field(name);
      if (field.name in converted.values) throw new Failure("invalid", `${name} is given twice.`, "Give it once.");
      await requireWritable(
        { model, field },
        place.records?.map(({ state }) => state),
      );
      const [forOdoo, shown] = await convertValue({ model, field }, value, {
        ...place,
        where: `${place.where}${name}`,
      });
      converted.values[field.name] = forOdoo;
      converted.shown.push({ field: model.nameOf(field), label: field.label, new: shown });
      if (name === "company_id" && typeof forOdoo === "number") place.companyId = forOdoo;
      if (name === "country_id") place.countryId = typeof forOdoo === "number" ? forOdoo : undefined;
      if (field === kind) place.taxUse = taxUseOf(model, [converted.values]);
    } catch (error) {
      if (!failedWith(error, "invalid")) throw error;
      const located = new Failure("invalid", `${place.where}${name}: ${error.message}`, error.fix);
      if (!place.failures.has(error.message)) place.failures.set(error.message, located);
    }
  }
  if (place.failures.size === 0) requireSaveable(model, converted.values, !place.records);
  Object.assign(converted.values, companionsOf(model, converted.values, !place.records));
  return converted;
}

async function convertValue(hop: Hop, value: unknown, place: Place): Promise<Pair> {
  const { field } = hop;
  if (isToMany(field)) return convertEdits(hop, readEdits(hop, value, !place.records), place);
  if (field.type === "boolean") return twice(toBoolean(hop, value));
  if (isEmpty(value)) return [false, null];
  if (field.type === "many2one") {
    const record = await findRecord(hop, value, place);
    return [record?.[0], record];
  }
  if (field.choices) return twice(await toChoice(hop, value));
  if (field.type === "date" || field.type === "datetime") return convertTime(hop, value);
  if (field.type === "binary") throw misfit(hop, "a file", "Files do not travel through the conversation.");
  if (isNumeric(field)) {
    const number = toNumber(hop, value);
    if (field.type === "integer" && !Number.isInteger(number)) throw misfit(hop, value, "Use a whole number.");
    return twice(number);
  }
  if (field.type === "html") return [asHtml(toText(hop, value)), value];
  return twice(["char", "text", "reference"].includes(field.type) ? toText(hop, value) : value);
}

function twice(value: unknown): Pair {
  return [value, value];
}

function convertTime(hop: Hop, value: unknown): Pair {
  const { now } = hop.model.odoo;
  const when = parseWhen(value, now);
  if (spansDays(when)) throw misfit(hop, value, "Give one day.");
  if (hop.field.type === "date") {
    // A plain date never shifts: the day is the one that was written.
    return twice(
      isPeriod(when)
        ? when.from.toString()
        : (/\d{4}-\d\d-\d\d/.exec(String(value))?.[0] ?? now.toPlainDate().toString()),
    );
  }
  if (isPeriod(when))
    hop.model.odoo.notes.add(`${hop.field.name} holds a time too, and a day alone is taken as 00:00.`);
  const moment = isPeriod(when) ? when.from.toZonedDateTime(now.timeZoneId) : when;
  return [toOdooDatetime(moment), formatMoment(moment)];
}

async function findRecord(hop: Hop, value: unknown, place: Place): Promise<Named | undefined> {
  if (value instanceof ByField) {
    const linked = await hop.model.related(hop.field);
    return place.lookups.get(linked, value.text, choicesOf(hop, linked, place), value.field);
  }
  // Results show a linked record as [id, name], and callers hand that back.
  const isPair =
    Array.isArray(value) && value.length === 2 && typeof value[0] === "number" && typeof value[1] === "string";
  const reference = isPair ? value[0] : isObject(value) && "id" in value ? value.id : value;
  if (!(Number.isInteger(reference) && reference > 0) && !(typeof reference === "string" && reference.trim())) {
    throw misfit(hop, value, "Use the record's id, or its exact name or code. Nothing is created by naming it.");
  }
  const related = await hop.model.related(hop.field);
  return place.lookups.get(
    related,
    reference,
    typeof reference === "string" ? choicesOf(hop, related, place) : undefined,
  );
}

async function convertEdits(hop: Hop, edits: Edit[], place: Place): Promise<Pair> {
  const related = await hop.model.related(hop.field);
  const commands: unknown[] = [];
  const shown: JsonObject[] = [];
  for (const [index, edit] of edits.entries()) {
    if (edit.action === "set") {
      const records = [];
      for (const reference of edit.records) records.push(await findRecord(hop, reference, place));
      commands.push([6, 0, records.map((record) => record?.[0])]);
      shown.push({ set: records });
      continue;
    }
    const record = "record" in edit ? await findRecord(hop, edit.record, place) : undefined;
    if (!("values" in edit)) {
      commands.push([{ delete: 2, remove: 3, add: 4 }[edit.action], record?.[0], 0]);
      shown.push({ [edit.action]: record });
      continue;
    }
    const records = edit.action === "update" ? [] : undefined;
    const line = await convertRecord(related, edit.values, { ...place, where: `${place.where}[${index}].`, records });
    const values = Object.fromEntries(line.shown.map((value) => [value.field, value.new]));
    commands.push(edit.action === "create" ? [0, 0, line.values] : [1, record?.[0], line.values]);
    shown.push(edit.action === "create" ? { create: values } : { update: record, values });
  }
  return [commands, shown];
}
