import { Failure, failedWith } from "../../failure.ts";
import { type JsonObject, quote } from "../../json.ts";
import type { Field } from "../../odoo/schema.ts";
import type { Model } from "../model.ts";
import { nearest } from "../nearest.ts";
import { requireWritable } from "../writable.ts";

/** A column of the file and its field. With `via`, its cells hold that field of the linked record. */
export type Mapped = { index: number; heading: string; field: Field; via?: string };

type Target = { field: Field; via?: string };

/** A linked record is found by these, so `country_id.code` can set a country. */
const IDENTIFYING = ["id", "display_name", "name", "code", "default_code", "barcode", "login", "ref", "vat", "email"];

/** Knows a model's fields by name and by label, in English and in the user's language. */
export class Headings {
  readonly #model: Model;
  readonly #byLabel: Map<string, { field: Field }[]>;

  constructor(model: Model, labels: [Field, string][]) {
    this.#model = model;
    this.#byLabel = Map.groupBy(
      labels.map(([field, label]) => ({ field, label })),
      ({ label }) => fold(label),
    );
  }

  static async load(model: Model): Promise<Headings> {
    const { context, user } = model.odoo;
    const labels = model.fields.map((field): [Field, string] => [field, field.label]);
    for (const lang of new Set(["en_US", user.lang].filter((code) => code !== context.lang))) {
      const parts = { kwargs: { attributes: ["string"] }, context: { lang } };
      const described = await model.read<Record<string, { string?: string }>>("fields_get", parts);
      labels.push(...model.fields.map((field): [Field, string] => [field, described[field.name]?.string ?? ""]));
    }
    return new Headings(model, labels);
  }

  /** Every field that a heading could mean. */
  targetsOf(heading: string): Target[] {
    const [, first = "", via] = /^(\w+)[./]+([\w./]+)$/.exec(heading) ?? [];
    const link = this.#model.find(first);
    if (link?.relation) return [{ field: link, via: heading.endsWith("/id") ? "external id" : via }];
    const named = (...names: string[]) => names.flatMap((name) => this.#model.find(name) ?? []);
    const plain = heading.toLowerCase().replace(/[\s-]+/g, "_");
    const labelled = (fold(heading) && this.#byLabel.get(fold(heading))?.map(({ field }) => field)) || [];
    // A heading that is both a name and a label must not depend on its letter case.
    const found = [
      named(heading === ".id" ? "id" : plain.includes("_") ? plain : ""),
      labelled,
      named(plain),
      named(`${plain}_id`, `${plain}_ids`),
    ];
    const fields = [...new Set(found.find((some) => some.length > 0))];
    const [own] = named(plain);
    return (own && (fields.includes(own) || own.stored) ? [own] : fields).map((field) => ({ field }));
  }
}

/** Columns that cannot be imported are left out and said. One that names no field is refused: its data would be lost. */
export async function mapColumns(
  model: Model,
  known: Headings,
  columns: { heading: string; index: number }[],
  given: Map<string, unknown>,
): Promise<Mapped[]> {
  const mapped: Mapped[] = [];
  const problems: string[] = [];
  const ignored: string[] = [];
  const foreign: string[] = [];
  for (const { heading, index } of columns) {
    const correction = given.get(fold(heading));
    if (given.has(fold(heading)) && !correction) continue;
    const wanted = String(correction ?? heading);
    const targets = known.targetsOf(wanted);
    const usable = [];
    for (const target of targets) if (await isImportable(model, target)) usable.push(target);
    const [target, another] = usable;
    if (target && !another) mapped.push({ index, heading, ...target });
    else if (targets.length > 0 && !target && !correction) ignored.push(heading);
    else if (another)
      problems.push(`${quote(heading)} can be ${usable.map(({ field }) => model.nameOf(field)).join(" or ")}.`);
    else if (!correction && !suggestions(model, wanted)) foreign.push(heading);
    else problems.push(`${quote(wanted)} is no field that can be imported.${suggestions(model, wanted)}`);
  }
  const kept: Mapped[] = [];
  for (const [field, rivals] of Map.groupBy(mapped, (column) => column.field)) {
    const rank = ({ via }: Mapped) => (via ? IDENTIFYING.indexOf(via) : 0.5);
    const [best, next] = rivals.sort((a, b) => rank(a) - rank(b)) as [Mapped, Mapped?];
    if (next && rank(next) === rank(best))
      problems.push(`${quote(best.heading)} and ${quote(next.heading)} are both ${model.nameOf(field)}.`);
    kept.push(best);
    ignored.push(...rivals.slice(1).map(({ heading }) => heading));
  }
  if (foreign.length > 0) {
    problems.push(`No field is named like ${foreign.slice(0, 30).map(quote).join(", ")}.`);
  }
  if (problems.length > 0) {
    const fix =
      'Pass mapping, such as {"Tel":"phone","Remarks":null}, where null leaves a column out. ' +
      "For a file in another language, pass lang too, such as fr_FR. Nothing was imported.";
    throw new Failure("invalid", problems.slice(0, 30).join(" "), fix, { mapping: showMapping(model, kept) });
  }
  if (ignored.length > 0) {
    model.odoo.notes.add(`Not imported, as Odoo sets them or they belong to other records: ${ignored.join(", ")}.`);
  }
  return kept.sort((a, b) => a.index - b.index);
}

export function showMapping(model: Model, columns: Mapped[]): JsonObject {
  return Object.fromEntries(
    columns.map(({ heading, field, via }) => [heading, model.nameOf(field) + (via ? `.${via}` : "")]),
  );
}

export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/(?<=\p{Script=Latin})\p{M}+|[^\p{L}\p{M}\p{N}]/gu, "")
    .toLowerCase();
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

function suggestions(model: Model, heading: string): string {
  const names = nearest(
    heading,
    model.fields.filter(({ readonly }) => !readonly).map((field) => [model.nameOf(field), field.label]),
  );
  return names.length > 0 ? ` Is it ${names.slice(0, 3).join(" or ")}?` : "";
}
