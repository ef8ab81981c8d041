import { Failure } from "../../failure.ts";
import type { Field } from "../../odoo/schema.ts";
import { rowsWith } from "../by-field.ts";
import type { Model } from "../model.ts";
import { Odoo } from "../odoo.ts";
import { lookUp } from "../resolve.ts";
import type { Entry } from "./entry.ts";
import type { Language } from "./headings.ts";
import type { Source } from "./source.ts";
import { asTyped, rowsSpelled } from "./typography.ts";

/** What Odoo has, in the call's language, for a text of the file. */
type Glossary = [text: string, own: unknown][];

/**
 * Spells the names of linked records and choices as Odoo does in the call's language. Any other text is saved as the
 * user would type it: in the file's language, a product's new name would be a translation that they never see.
 */
export async function respellNames(model: Model, { language, columns }: Source, entries: Entry[]): Promise<void> {
  for (const { field } of columns) {
    if (field.relation) await respell(field, entries, (texts) => plainNames(model, field, texts));
    if (!language) continue;
    if (field.relation) await respell(field, entries, (texts) => ownNames(model, field, texts, language));
    const choices = language.choices[field.name];
    if (choices) await respell(field, entries, async () => choices.map(([key, label]) => [label, key]));
  }
}

/** A text that the glossary lacks, or has two meanings for, stays as it is. */
async function respell(field: Field, entries: Entry[], glossaryOf: (texts: string[]) => Promise<Glossary>) {
  const giving = entries.map(({ given }) => given).filter((given) => field.name in given);
  const listOf = (value: unknown) => (field.type === "many2many" ? (value as { set: unknown[] }).set : [value]);
  const texts = giving.flatMap((given) => listOf(given[field.name])).filter((text) => typeof text === "string");
  if (texts.length === 0) return;
  const meanings = Map.groupBy(await glossaryOf([...new Set(texts)]), ([text]) => text.toLowerCase());
  const spell = (text: unknown) => {
    const found = typeof text === "string" ? meanings.get(text.toLowerCase()) : undefined;
    const [only, another] = new Set(found?.map(([, own]) => own));
    return only === undefined || another !== undefined ? text : only;
  };
  for (const given of giving) {
    const set = listOf(given[field.name]).map(spell);
    given[field.name] = field.type === "many2many" ? { set } : set[0];
  }
}

/** A record may have such characters in its own name, and is then the one meant. */
async function plainNames(model: Model, field: Field, texts: string[]): Promise<Glossary> {
  const odd = texts.filter((text) => asTyped(text) !== text);
  if (odd.length === 0) return [];
  const found = await lookUp(await model.related(field), odd);
  return odd.filter((text) => found.get(text) instanceof Failure).map((text) => [text, asTyped(text)]);
}

async function ownNames(model: Model, field: Field, texts: string[], { code }: Language): Promise<Glossary> {
  const linked = await model.related(field);
  const name = linked.find("name");
  if (!name?.translated || !name.searchable || (await linked.withholds(name))) return [];
  const { guard, facts, user, version, company, context } = model.odoo;
  const foreign = new Odoo(guard, facts, { user, version, company, lang: code, context: { ...context, lang: code } });
  const found = await rowsSpelled(await foreign.open(linked.odooName), "name", texts);
  const ids = found.map(({ id }) => id);
  const own = new Map((await rowsWith(linked, "id", ids, { also: ["name"] })).map((row) => [row.id, row.name]));
  const plain = (text: unknown) => asTyped(String(text)).toLowerCase();
  const byName = Map.groupBy(found, (row) => plain(row.name));
  return texts.flatMap((text) => (byName.get(plain(text)) ?? []).map(({ id }): Glossary[0] => [text, own.get(id)]));
}
