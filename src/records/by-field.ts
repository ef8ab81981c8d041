import { Failure } from "../failure.ts";
import { quote } from "../json.ts";
import { escapeLike } from "../odoo/domain/like.ts";
import { type Domain, EVERYTHING, toOdooDomain } from "../odoo/domain/tree.ts";
import type { Named, Row } from "../odoo/session.ts";
import { condition } from "./conditions.ts";
import type { Model } from "./model.ts";
import { liveFirst, type Reference } from "./resolve.ts";

const PATTERNS_PER_SEARCH = 100;
const SHOWN_IDS = 8;

/** A linked record that is given by one of its fields, as under the heading `partner_id.ref`. */
export class ByField {
  readonly field: string;
  readonly text: string;

  constructor(field: string, text: string) {
    this.field = field;
    this.text = text;
  }

  toJSON(): string {
    return this.text;
  }
}

/** Like `lookUp`, but no other field counts, and no text is an id. */
export async function lookUpBy(
  model: Model,
  field: string,
  texts: Reference[],
  within: Domain,
): Promise<Map<Reference, Named | Failure>> {
  const rows = await rowsWith(model, field, texts, { within, also: ["display_name"] });
  const byText = Map.groupBy(rows, (row) => String(row[field]).toLowerCase());
  const find = (text: Reference): Named | Failure => {
    const found = liveFirst(byText.get(String(text).toLowerCase()) ?? []);
    const [row, another] = found;
    const what = `the ${field} ${quote(text)}`;
    if (!row) return new Failure("invalid", `No ${model.name} that fits here has ${what}.`, "Correct the cell.");
    if (another) {
      const ids = found.slice(0, SHOWN_IDS).map(({ id }) => id);
      const message = `${found.length} records of ${model.name} have ${what} (ids ${ids.join(", ")}).`;
      return new Failure("invalid", message, "Link by another field, or by id.");
    }
    if (row.active === false) model.odoo.notes.add(`${row.display_name} (${model.name} ${row.id}) is archived.`);
    return [row.id, String(row.display_name)];
  };
  return new Map(texts.map((text) => [text, find(text)]));
}

type Search = { within?: Domain; also?: string[] };

/** The records, archived ones too, whose field has one of these values in any letter case. */
export function rowsWith(model: Model, field: string, values: unknown[], search: Search = {}): Promise<Row[]> {
  const hasCase = (value: unknown) => String(value).toLowerCase() !== String(value).toUpperCase();
  const exact = values.filter((value) => !hasCase(value));
  const patterns = values.filter(hasCase).map((value) => escapeLike(String(value)));
  return rowsLike(model, field, patterns, { ...search, exact });
}

export async function rowsLike(
  model: Model,
  field: string,
  patterns: string[],
  { within = EVERYTHING, also = [], exact = [] }: Search & { exact?: unknown[] } = {},
): Promise<Row[]> {
  const domains: Domain[] = exact.length > 0 ? [condition(field, "in", exact)] : [];
  for (let start = 0; start < patterns.length; start += PATTERNS_PER_SEARCH) {
    const some = patterns.slice(start, start + PATTERNS_PER_SEARCH);
    domains.push({ type: "or", parts: some.map((pattern) => condition(field, "=ilike", pattern)) });
  }
  const fields = [field, ...also, ...(model.find("active") ? ["active"] : [])];
  const rows = new Map<number, Row>();
  for (const domain of domains) {
    const args = [toOdooDomain({ type: "and", parts: [within, domain] }), fields, 0, null, "id"];
    for (const row of await model.read<Row[]>("search_read", { args, context: { active_test: false } }))
      rows.set(row.id, row);
  }
  return [...rows.values()];
}
