import { type Domain, toOdooDomain } from "../../odoo/domain/tree.ts";
import type { Field } from "../../odoo/schema.ts";
import type { Row } from "../../odoo/session.ts";
import { condition } from "../conditions.ts";
import type { Model } from "../model.ts";

const PATTERNS_PER_SEARCH = 100;

/** Finds the records that have each key, in any letter case. Archived ones count only where no other matches. */
export async function matchKeys(model: Model, field: Field, keys: unknown[]): Promise<(key: unknown) => number[]> {
  // Odoo puts http:// before a website that has no scheme.
  const spellings = (key: unknown) => (field.name === "website" ? [key, `http://${key}`] : [key]);
  const wanted = keys.flatMap(spellings);
  const hasCase = (key: unknown) => String(key).toLowerCase() !== String(key).toUpperCase();
  const exact = wanted.filter((key) => !hasCase(key));
  const patterns = wanted.filter(hasCase).map((key) => String(key).replace(/[\\%_]/g, "\\$&"));
  const domains: Domain[] = exact.length > 0 ? [condition(field.name, "in", exact)] : [];
  for (let start = 0; start < patterns.length; start += PATTERNS_PER_SEARCH) {
    const some = patterns.slice(start, start + PATTERNS_PER_SEARCH);
    domains.push({ type: "or", parts: some.map((pattern) => condition(field.name, "=ilike", pattern)) });
  }
  const fields = [field.name, ...(model.find("active") ? ["active"] : [])];
  const rows = new Map<number, Row>();
  for (const domain of domains) {
    const parts = { args: [toOdooDomain(domain), fields, 0, null, "id"], context: { active_test: false } };
    for (const row of await model.read<Row[]>("search_read", parts)) rows.set(row.id, row);
  }
  const byKey = Map.groupBy(rows.values(), (row) => String(row[field.name]).toLowerCase());
  return (key) => {
    const all = spellings(key).flatMap((text) => byKey.get(String(text).toLowerCase()) ?? []);
    const live = all.filter(({ active }) => active !== false);
    if (all.length > 0 && live.length === 0)
      model.odoo.notes.add("Some keys belong to archived records. They stay archived unless a column sets active.");
    return (live.length > 0 ? live : all).map(({ id }) => id);
  };
}
