import type { Field } from "../../odoo/schema.ts";
import type { Row } from "../../odoo/session.ts";
import { rowsWith } from "../by-field.ts";
import type { Model } from "../model.ts";
import { Odoo } from "../odoo.ts";
import type { Entry } from "./entry.ts";
import type { Language } from "./headings.ts";
import type { Source } from "./source.ts";

/** What the call's language has for a text of the file, by that text in lower case. */
type Glossary = [text: string, own: unknown][];

/**
 * Puts the names of linked records and choices into the call's language. Any other text is saved as the user would
 * type it: under the file's language, a product's new name would be only a translation that they never see.
 */
export async function translateNames(model: Model, { language, columns }: Source, entries: Entry[]): Promise<void> {
  if (!language) return;
  for (const { field } of columns.filter(({ field }) => field.relation || field.choices)) {
    const giving = entries.filter(({ given }) => field.name in given).map(({ given }) => given);
    const listOf = (value: unknown) => (field.type === "many2many" ? (value as { set: unknown[] }).set : [value]);
    const texts = giving.flatMap((given) => listOf(given[field.name])).filter((text) => typeof text === "string");
    if (texts.length === 0) continue;
    const glossary = field.relation
      ? await namesOf(model, field, [...new Set(texts)], language)
      : choicesOf(field, language);
    const meanings = Map.groupBy(glossary, ([text]) => text.toLowerCase());
    const translate = (text: unknown) => {
      const [only, another] = new Set(
        meanings.get(typeof text === "string" ? text.toLowerCase() : "")?.map(([, own]) => own),
      );
      return only === undefined || another !== undefined ? text : only;
    };
    for (const given of giving) {
      const set = listOf(given[field.name]).map(translate);
      given[field.name] = field.type === "many2many" ? { set } : set[0];
    }
  }
}

function choicesOf({ name }: Field, { choices }: Language): Glossary {
  return (choices[name] ?? []).map(([key, label]) => [label, key]);
}

async function namesOf(model: Model, field: Field, texts: string[], { code }: Language): Promise<Glossary> {
  const linked = await model.related(field);
  const name = linked.find("name");
  if (!name?.translated || !name.searchable || (await linked.withholds(name))) return [];
  const { guard, facts, user, version, company, context } = model.odoo;
  const foreign = new Odoo(guard, facts, { user, version, company, lang: code, context: { ...context, lang: code } });
  const found = await rowsWith(await foreign.open(linked.odooName), "name", texts);
  const ids = found.map(({ id }) => id);
  const own = new Map(
    (await rowsWith(linked, "id", ids, { also: ["name"] })).map((row): [number, Row] => [row.id, row]),
  );
  return found.map((row) => [String(row.name), own.get(row.id)?.name]);
}
