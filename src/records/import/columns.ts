import { Failure } from "../../failure.ts";
import type { Cell } from "../../files/formats/table.ts";
import { quote } from "../../json.ts";
import { isNumeric } from "../../odoo/schema.ts";
import type { Model } from "../model.ts";
import { didYouMean, nearest } from "../nearest.ts";
import { fold, type Headings, type Target } from "./headings.ts";
import { IDENTIFYING, isRedundant, isTempting, obstacleTo } from "./left-out.ts";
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

/**
 * A column that cannot be imported is a fault, as its data would be lost. Only in an export, which has ids, is it left
 * out and said. There the `watched` ones must still hold what Odoo does.
 */
export async function mapColumns(
  model: Model,
  known: Headings,
  columns: { heading: string; index: number }[],
  given: Map<string, unknown>,
): Promise<{ mapped: Mapped[]; watched: Mapped[]; faults: Failure[] }> {
  const mapped: Mapped[] = [];
  const problems: string[] = [];
  const ignored: string[] = [];
  const closed: Mapped[] = [];
  const watched: Mapped[] = [];
  const foreign: string[] = [];
  for (const { heading, index } of columns) {
    const correction = given.get(heading);
    if (given.has(heading) && !correction) continue;
    const wanted = String(correction ?? heading);
    const targets = known.targetsOf(wanted);
    const named = await importable(model, targets);
    const usable = named.length > 0 || correction ? named : await importable(model, known.spelledAs(heading));
    const [target, another] = usable;
    if (target && !another) mapped.push({ index, heading, ...target });
    else if (targets[0] && !target) closed.push({ index, heading, ...targets[0] });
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
  const isExport = mapped.some(({ field }) => field.name === "id");
  // Stock moves on after an export, and importing that back must not undo the day's deliveries.
  const stale = mapped.filter((column) => isExport && isTempting(model, column) && !given.has(column.heading));
  for (const column of [...closed, ...stale]) {
    const { heading } = column;
    if (!given.has(heading) && (isExport || isRedundant(column, mapped))) {
      ignored.push(heading);
      if (isTempting(model, column)) watched.push(column);
      continue;
    }
    const names = await meantInstead(model, heading);
    problems.push(
      names.length > 0
        ? `Odoo works out ${quote(heading)} by itself. ${didYouMean(names, "")}`
        : `${quote(heading)} cannot be imported. ${await obstacleTo(model, column)}`,
    );
  }
  const kept: Mapped[] = [];
  for (const [field, rivals] of Map.groupBy(
    mapped.filter((column) => !stale.includes(column)),
    (column) => column.field,
  )) {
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
    watched,
    faults: problems.slice(0, 30).map((problem) => new Failure("invalid", problem, fix)),
  };
}

/** There is nothing to ask where the only answer is to leave the column out. */
function areHomelessRemarks(model: Model, heading: string): boolean {
  const hasRoom = model.fields.some(({ type, readonly }) => !readonly && (type === "text" || type === "html"));
  return !hasRoom && REMARKS.split(", ").some((text) => fold(text) === fold(heading));
}

/** The amounts that a heading such as "Price" may mean, although it names one that Odoo computes. */
async function meantInstead(model: Model, heading: string): Promise<string[]> {
  const names = [];
  for (const field of model.fields.filter((own) => isNumeric(own) && own.name !== "quick_edit_total_amount")) {
    if (!field.label.split(" ").some((word) => fold(word) === fold(heading))) continue;
    if (await isImportable(model, { field })) names.push(model.nameOf(field));
  }
  return names;
}

/** Beside "First name", "Name" may be the surname or the whole, and "Given name" may say the same again. */
function areParts(rivals: Mapped[], given: Map<string, unknown>): boolean {
  const roles = rivals.filter(({ heading }) => !given.has(heading)).map(roleOf);
  return roles.every(Boolean) && new Set(roles).size === roles.length;
}

async function isImportable(model: Model, target: Target): Promise<boolean> {
  return !(await obstacleTo(model, target));
}

async function importable(model: Model, targets: Target[]): Promise<Target[]> {
  const usable = [];
  for (const target of targets) if (await isImportable(model, target)) usable.push(target);
  return usable;
}

/** A field that is only there to be searched, or a list of lines, would be no answer. */
function suggestions(model: Model, heading: string): string[] {
  const writable = model.fields.filter(
    ({ readonly, type, name }) => !readonly && type !== "one2many" && !name.endsWith("_search"),
  );
  return nearest(
    heading,
    writable.map((field) => [model.nameOf(field), field.label]),
  ).slice(0, 3);
}
