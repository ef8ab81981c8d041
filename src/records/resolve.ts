import { Failure } from "../failure.ts";
import { quote } from "../json.ts";
import { escapeLike } from "../odoo/domain/like.ts";
import { type Domain, EVERYTHING, toOdooDomain } from "../odoo/domain/tree.ts";
import type { Named, Row } from "../odoo/session.ts";
import { spellingsOf } from "./countries.ts";
import type { Model } from "./model.ts";
import { present } from "./present.ts";
import { readFields } from "./read-fields.ts";
import { idsShownWith } from "./shown-names.ts";

/** A record's id, or its exact name or code. */
export type Reference = number | string;

const NAME_FIELDS = ["name", "x_name", "complete_name", "default_code", "barcode", "code", "login"];
const EXTRA_NAME_FIELDS: Record<string, string[]> = { "res.partner": ["ref", "email"] };
/** The policy allows no search across the attachments of all records, which a name would need. */
const FOUND_BY_ID_ONLY = "ir.attachment";
const NAMES_PER_SEARCH = 100;
const MAX_MATCHES = 2000;
const MAX_EXPLAINED = 10;
const CANDIDATES_SHOWN = 8;
/** What may tell records of one name apart, the most telling first. */
const TELLING = ["company_id", "partner_id", "email", "invoice_date", "date_order", "date", "default_code", "city"];

/** Each reference's record, or why there is not exactly one. `within` confines names, and never ids. */
export async function lookUp(
  model: Model,
  references: Reference[],
  within: Domain = EVERYTHING,
): Promise<Map<Reference, Named | Failure>> {
  const unique = [...new Set(references)];
  const byIdOnly = model.name === FOUND_BY_ID_ONLY;
  const texts = byIdOnly ? [] : unique.flatMap((reference) => spellingsOf(model, reference));
  const nameFields = texts.length > 0 ? await nameFieldsOf(model) : [];
  const found = await search(
    model,
    unique.flatMap((reference) => asId(reference) ?? []),
    texts,
    nameFields,
    within,
  );
  const byId = new Map(found.map((row) => [row.id, row]));
  const byName = Map.groupBy(
    found.flatMap((row) =>
      [
        ...new Set(
          nameFields
            .map((name) => row[name])
            .filter(Boolean)
            .map(fold),
        ),
      ].map((key) => ({ key, row })),
    ),
    ({ key }) => key,
  );

  const toNamed = (row: Row): Named => [row.id, String(row.display_name || `${model.name} ${row.id}`)];
  const results = new Map<Reference, Named | Failure>();
  let failures = 0;
  for (const reference of unique) {
    const spelling = spellingsOf(model, reference).find((text) => byName.has(fold(text)));
    const named = spelling === undefined ? [] : (byName.get(fold(spelling)) ?? []).map(({ row }) => row);
    let rows = [...new Set([byId.get(asId(reference) ?? 0) ?? [], liveFirst(named)].flat())];
    let matches = rows.map(toNamed);
    let candidates = matches;
    if (
      rows.length === 0 &&
      typeof reference === "string" &&
      !byIdOnly &&
      !asId(reference) &&
      failures < MAX_EXPLAINED
    ) {
      candidates = await model.read<Named[]>("name_search", {
        args: [reference.trim(), toOdooDomain(within), "ilike", 50],
      });
      matches = candidates.filter(([, name]) => fold(name) === fold(reference));
      if (matches.length === 0) {
        const ids = await idsShownWith(model, reference, within, { active_test: false });
        const shown = await search(model, ids, [], [], within);
        rows = liveFirst(shown.filter((row) => fold(row.display_name) === fold(reference)));
        matches = rows.map(toNamed);
      }
    }
    const [match, another] = matches;
    if (!match || another) failures += 1;
    else if (rows[0]?.active === false)
      model.odoo.notes.add(`${match[1]} (${model.name} ${match[0]}) was archived before this call.`);
    const apart = another && failures <= MAX_EXPLAINED ? await tellApart(model, matches) : undefined;
    results.set(reference, match && !another ? match : unresolved(model, reference, matches, candidates, apart));
  }
  return results;
}

/** The records behind the references, each once, or one error for all that have none. */
export async function resolve(model: Model, references: Reference[]): Promise<Named[]> {
  const results = [...(await lookUp(model, references)).values()];
  throwTogether(results.filter((result) => result instanceof Failure));
  return [...new Map(results as Named[])];
}

export function throwTogether(failures: Failure[]): void {
  const [first, second] = failures;
  if (!first) return;
  if (!second) throw first;
  const shown = failures.slice(0, 2 * MAX_EXPLAINED).map(({ message, fix }) => `${message} ${fix}`);
  const message = `There are ${failures.length} problems${failures.length > shown.length ? ", starting with these" : ""}.`;
  throw new Failure("invalid", message, "Correct them all and call again. Nothing was changed.", { problems: shown });
}

export function liveFirst(rows: Row[]): Row[] {
  const live = rows.filter((row) => row.active !== false);
  return live.length > 0 ? live : rows;
}

function asId(reference: Reference): number | undefined {
  const id = typeof reference === "number" || /^\s*[1-9]\d*\s*$/.test(reference) ? Number(reference) : 0;
  return Number.isInteger(id) && id > 0 && id < 2 ** 31 ? id : undefined;
}

export function fold(text: unknown): string {
  return String(text).trim().toLowerCase();
}

async function nameFieldsOf(model: Model): Promise<string[]> {
  const names: string[] = [];
  for (const name of [...NAME_FIELDS, ...(EXTRA_NAME_FIELDS[model.name] ?? []), "display_name"]) {
    const field = model.find(name);
    // Odoo 14 searches a value per company in ir.property, which ordinary users may not read.
    const usable =
      field?.type === "char" && !field.perCompany && (name === "display_name" ? field.stored : field.searchable);
    if (usable && !(await model.withholds(field))) names.push(field.name);
  }
  return names;
}

async function search(model: Model, ids: number[], texts: string[], nameFields: string[], within: Domain) {
  const fields = ["display_name", ...nameFields, ...(model.find("active") ? ["active"] : [])];
  const rows: Row[] = [];
  for (let start = 0; start === 0 || start < texts.length; start += NAMES_PER_SEARCH) {
    const patterns = texts.slice(start, start + NAMES_PER_SEARCH).map((text) => escapeLike(text.trim()));
    const names = patterns.flatMap((value) =>
      nameFields.map((path): Domain => ({ type: "condition", path, operator: "=ilike", value })),
    );
    const parts: Domain[] = [];
    if (start === 0 && ids.length > 0) parts.push({ type: "condition", path: "id", operator: "in", value: ids });
    if (names.length > 0) parts.push({ type: "and", parts: [within, { type: "or", parts: names }] });
    if (parts.length === 0) break;
    const limit = MAX_MATCHES + ids.length;
    const args = [toOdooDomain({ type: "or", parts }), fields, 0, limit, "id"];
    const page = await model.read<Row[]>("search_read", { args, context: { active_test: false } });
    if (page.length === limit) {
      throw new Failure("invalid", `Over ${MAX_MATCHES} ${model.name} records have these names.`, "Use ids instead.");
    }
    rows.push(...page);
  }
  return [...new Map(rows.map((row) => [row.id, row])).values()];
}

/** For records that are shown under the same name: as few of their values as make them differ. */
async function tellApart(model: Model, matches: Named[]): Promise<Map<number, string>> {
  const names = new Map(matches.slice(0, CANDIDATES_SHOWN));
  let texts = new Map<number, string>();
  const variety = (own: typeof texts) => new Set([...names].map(([id, name]) => name + (own.get(id) ?? ""))).size;
  const fields = TELLING.flatMap((name) => model.find(name) ?? []);
  if (variety(texts) === names.size || fields.length === 0) return texts;
  const rows = await readFields(model, [...names.keys()], fields);
  for (const field of fields) {
    const longer = new Map(
      rows.map((row) => {
        const value = [present(model.odoo, field, row[field.name], 80)].flat().at(-1);
        const text = value ? `${field.label} ${quote(value)}` : `no ${field.label}`;
        return [row.id, texts.has(row.id) ? `${texts.get(row.id)} and ${text}` : ` with ${text}`];
      }),
    );
    if (variety(longer) > variety(texts)) texts = longer;
  }
  return texts;
}

function unresolved(
  model: Model,
  reference: Reference,
  matches: Named[],
  candidates: Named[],
  apart?: Map<number, string>,
): Failure {
  const list = (records: Named[]) =>
    records
      .slice(0, CANDIDATES_SHOWN)
      .map(([id, name]) => `${name} (id ${id})${apart?.get(id) ?? ""}`)
      .join(", ");
  if (matches.length > 1) {
    const message = `${quote(reference)} matches ${matches.length} records of ${model.name}: ${list(matches)}.`;
    return new Failure("invalid", message, "Give the id of the one you mean, as a number.");
  }
  if (model.name === FOUND_BY_ID_ONLY && !asId(reference)) {
    const fix = "Search ir.attachment by res_model and res_id, and give the id.";
    return new Failure("invalid", `An attachment cannot be found by a name such as ${quote(reference)}.`, fix);
  }
  const message = `No ${model.name} that this user can see ${asId(reference) ? "has the id" : "is named"} ${quote(reference)}.`;
  const fix = candidates.length > 0 ? `Did you mean ${list(candidates)}?` : "Find it with odoo_search_read and query.";
  return new Failure("invalid", message, fix);
}
