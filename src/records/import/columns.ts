import { Failure, failedWith } from "../../failure.ts";
import type { Cell } from "../../files/formats/table.ts";
import { quote } from "../../json.ts";
import { isNumeric } from "../../odoo/schema.ts";
import type { Model } from "../model.ts";
import { didYouMean, nearest } from "../nearest.ts";
import { requireWritable } from "../writable.ts";
import { fold, type Headings, type Target } from "./headings.ts";
import { inSpokenOrder, makeWholeName, partialNameTest, roleOf } from "./name-parts.ts";
import { REMARKS } from "./spellings.ts";

/**
 * A column of the file and its field. The text of the `joined` columns follows its own. `isPartial` tells the rows that
 * give only a part of a person's name.
 */
export type Mapped = Target & {
  index: number;
  heading: string;
  joined?: Mapped[];
  isPartial?: (cells: Cell[]) => boolean;
};

/** A linked record is found by these, so `country_id.code` can set a country. */
const IDENTIFYING = ["id", "display_name", "name", "code", "default_code", "barcode", "login", "ref", "vat", "email"];

/** Columns that cannot be imported are left out and said. One that names no field is a fault: its data would be lost. */
export async function mapColumns(
  model: Model,
  known: Headings,
  columns: { heading: string; index: number }[],
  given: Map<string, unknown>,
): Promise<{ mapped: Mapped[]; faults: Failure[] }> {
  const mapped: Mapped[] = [];
  const problems: string[] = [];
  const ignored: string[] = [];
  const computed: string[] = [];
  const foreign: string[] = [];
  for (const { heading, index } of columns) {
    const correction = given.get(heading);
    if (given.has(heading) && !correction) continue;
    const wanted = String(correction ?? heading);
    const targets = known.targetsOf(wanted);
    const usable = [];
    for (const target of targets) if (await isImportable(model, target)) usable.push(target);
    const [target, another] = usable;
    if (target && !another) mapped.push({ index, heading, ...target });
    else if (targets.length > 0 && !target && !correction) computed.push(heading);
    else if (!target && !correction && areHomelessRemarks(model, heading))
      model.odoo.notes.add(`Not imported, as ${model.name} has no field for remarks: ${heading}.`);
    else if (another)
      problems.push(`${quote(heading)} can be ${usable.map(({ field }) => model.nameOf(field)).join(" or ")}.`);
    else {
      const names = suggestions(model, wanted);
      if (!correction && names.length === 0) foreign.push(heading);
      else problems.push(`${quote(wanted)} is no field that can be imported. ${didYouMean(names, "")}`.trim());
    }
  }
  for (const heading of computed) {
    const names = await meantInstead(model, heading, mapped);
    if (names.length === 0) ignored.push(heading);
    else problems.push(`Odoo works out ${quote(heading)} by itself. ${didYouMean(names, "")}`.trim());
  }
  const kept: Mapped[] = [];
  for (const [field, rivals] of Map.groupBy(mapped, (column) => column.field)) {
    if (field.type === "char" && areParts(rivals, given)) {
      const parts = inSpokenOrder(rivals);
      const [first, ...joined] = parts as [Mapped, ...Mapped[]];
      if (!makeWholeName(parts) && !parts.some(({ heading }) => given.has(heading))) {
        problems.push(
          `${quote(first.heading)} is only a part of a name, and no column has the rest. Leave it out, or map it to name.`,
        );
      }
      kept.push({ ...first, ...(joined.length > 0 && { joined }), isPartial: partialNameTest(model, parts) });
      continue;
    }
    const rank = ({ via }: Mapped) => (via ? IDENTIFYING.indexOf(via) : 0.5);
    const [best, next] = rivals.sort((a, b) => rank(a) - rank(b)) as [Mapped, Mapped?];
    if (next && rank(next) === rank(best)) {
      const choice = field.type === "char" ? " Leave one out, or map both to it to join them." : "";
      problems.push(`${quote(best.heading)} and ${quote(next.heading)} are both ${model.nameOf(field)}.${choice}`);
    }
    kept.push(best);
    ignored.push(...rivals.slice(1).map(({ heading }) => heading));
  }
  if (foreign.length > 0) {
    problems.push(`No field is named like ${foreign.slice(0, 30).map(quote).join(", ")}.`);
  }
  if (ignored.length > 0) {
    model.odoo.notes.add(`Not imported, as Odoo sets them or they belong to other records: ${ignored.join(", ")}.`);
  }
  const fix = 'Pass mapping, such as {"Fon":"phone","Remarks":null}, where null leaves a column out.';
  return {
    mapped: kept.sort((a, b) => a.index - b.index),
    faults: problems.slice(0, 30).map((problem) => new Failure("invalid", problem, fix)),
  };
}

/** There is nothing to ask where the only answer is to leave the column out. */
function areHomelessRemarks(model: Model, heading: string): boolean {
  const hasRoom = model.fields.some(({ type, readonly }) => !readonly && (type === "text" || type === "html"));
  return !hasRoom && REMARKS.split(", ").some((text) => fold(text) === fold(heading));
}

/**
 * The amounts that a heading such as "Price" may mean, although it names one that Odoo computes. A file that has ids is
 * an export, and one that fills such an amount has said it already.
 */
async function meantInstead(model: Model, heading: string, mapped: Mapped[]): Promise<string[]> {
  const names = [];
  const isMapped = (name: string) => mapped.some(({ field }) => field.name === name);
  for (const field of isMapped("id") ? [] : model.fields.filter(isNumeric)) {
    if (!field.label.split(" ").some((word) => fold(word) === fold(heading))) continue;
    if (isMapped(field.name)) return [];
    if (await isImportable(model, { field })) names.push(model.nameOf(field));
  }
  return names;
}

/** Beside "First name", "Name" may be the surname or the whole, and "Given name" may say the same again. */
function areParts(rivals: Mapped[], given: Map<string, unknown>): boolean {
  const roles = rivals.filter(({ heading }) => !given.has(heading)).map(roleOf);
  return roles.every(Boolean) && new Set(roles).size === roles.length;
}

async function isImportable(model: Model, { field, via }: Target): Promise<boolean> {
  if (field.name === "id") return true;
  if (["one2many", "binary", "json", "properties"].includes(field.type) || (via && !IDENTIFYING.includes(via)))
    return false;
  try {
    await requireWritable({ model, field }, undefined);
    return (
      !via || via === "id" || via === "display_name" || Boolean((await model.related(field)).find(via)?.searchable)
    );
  } catch (error) {
    if (failedWith(error, "invalid")) return false;
    throw error;
  }
}

function suggestions(model: Model, heading: string): string[] {
  const writable = model.fields.filter(({ readonly }) => !readonly);
  return nearest(
    heading,
    writable.map((field) => [model.nameOf(field), field.label]),
  ).slice(0, 3);
}
