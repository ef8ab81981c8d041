import { failedWith } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import { type Domain, toOdooDomain } from "../odoo/domain/tree.ts";
import type { Row } from "../odoo/session.ts";
import { condition } from "./conditions.ts";
import type { Model } from "./model.ts";
import { fold } from "./resolve.ts";

/** What tells one record from another where Odoo allows two alike, the surest first. */
const TELLING: Record<string, string[]> = {
  "res.partner": ["email", "ref", "name"],
  "product.template": ["default_code", "name"],
  "product.product": ["default_code", "name"],
};
/** Thousands of contacts may share one name or address. */
const MAX_MATCHES = 5000;
const MAX_NAMED = 5;

/** An existing record, and the field in which a new one is the same. */
export type Duplicate = { id: number; name: string; field: string };

/** `held` is the field of Odoo's that holds `texts`, which are one for each new record. */
type Probe = { field: string; held: string; texts: (string | undefined)[] };

/**
 * For each new record's values, an active contact or product with the same email, code or name. It takes one search,
 * for exact values, as a pattern for each would slow a large import down. With `isCut`, some may have been missed.
 */
export async function findDuplicates(
  model: Model,
  list: JsonObject[],
): Promise<{ duplicates: (Duplicate | undefined)[]; isCut: boolean }> {
  const probes = await probesOf(model, list);
  if (probes.length === 0) return { duplicates: [], isCut: false };
  const rows = await search(model, probes);
  const found = probes.map(({ field, held, texts }) => {
    const byText = Map.groupBy(rows, (row) => row[held]);
    return texts.map((text) => {
      const [row] = (text && byText.get(text)) || [];
      return row && { id: row.id, name: String(row.name || `${model.name} ${row.id}`), field };
    });
  });
  const duplicates = list.map((_, index) => found.find((own) => own[index])?.[index]);
  return { duplicates, isCut: rows.length === MAX_MATCHES };
}

/** Odoo makes a second contact with the same name and email without a word. */
export async function noteTwinContacts(model: Model, list: JsonObject[]): Promise<void> {
  const contacts = model.name === "res.partner" ? list.filter(({ name, email }) => name && email) : [];
  const [probe] = await probesOf(
    model,
    contacts.map(({ email }) => ({ email })),
  );
  if (!probe) return;
  const rows = await search(model, [probe]);
  const keyOf = (name: unknown, email: unknown) => JSON.stringify([fold(name), email]);
  const keys = new Set(contacts.map(({ name }, index) => keyOf(name, probe.texts[index])));
  const twins = rows.filter((row) => keys.has(keyOf(row.name, row[probe.held])));
  if (twins.length === 0) return;
  const names = twins.slice(0, MAX_NAMED).map(({ id, name }) => `${name} (id ${id})`);
  const more = twins.length > names.length ? ` and ${twins.length - names.length} more` : "";
  model.odoo.notes.add(`A contact with the same name and email was there already: ${names.join(", ")}${more}.`);
}

async function search(model: Model, probes: Probe[]): Promise<Row[]> {
  const parts = probes.map(({ held, texts }): Domain => condition(held, "in", [...new Set(texts.filter(Boolean))]));
  const fields = [...((await isReadable(model, "name")) ? ["name"] : []), ...probes.map(({ held }) => held)];
  return model
    .read<Row[]>("search_read", {
      args: [toOdooDomain({ type: "or", parts }), [...new Set(fields)], 0, MAX_MATCHES, "id"],
    })
    .catch((error: unknown) => {
      // Who may create records and not search them must still be able to.
      if (failedWith(error, "policy", "access")) return [];
      throw error;
    });
}

async function probesOf(model: Model, list: JsonObject[]): Promise<Probe[]> {
  const probes: Probe[] = [];
  for (const field of TELLING[model.name] ?? []) {
    const texts = list.map(({ [field]: value }) => (typeof value === "string" ? value.trim() : undefined));
    if (!texts.some(Boolean) || !(await isReadable(model, field))) continue;
    // Odoo keeps each email in lower case too, once its mail app is installed.
    if (field === "email" && (await isReadable(model, "email_normalized")))
      probes.push({ field, held: "email_normalized", texts: texts.map((text) => text?.toLowerCase()) });
    else probes.push({ field, held: field, texts });
  }
  return probes;
}

async function isReadable(model: Model, name: string): Promise<boolean> {
  const field = model.find(name);
  return Boolean(field?.searchable && model.odoo.mayRead(model.odooName) && !(await model.withholds(field)));
}
