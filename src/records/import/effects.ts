import { cellText, isBlank } from "../../files/formats/table.ts";
import { supports } from "../../odoo/compat/features.ts";
import type { Field } from "../../odoo/schema.ts";
import type { Row } from "../../odoo/session.ts";
import { kindField } from "../invoices.ts";
import type { Model } from "../model.ts";
import { gapInPrice, gapInRepricing } from "../prices.ts";
import { readFields } from "../read-fields.ts";
import { attempt, type Entry, linkedLine } from "./entry.ts";
import { keyForm } from "./keys.ts";
import type { Column, Source } from "./source.ts";
import { gapInStock } from "./stock.ts";
import { rowsSpelled } from "./typography.ts";

/** Rows that Odoo would save, with another effect than the one that they state. */

const ADDRESS = ["street", "street2", "zip", "city", "state_id", "country_id"];
/** A lead's field, and its contact's that Odoo keeps equal to it. */
const SHARED_WITH_CONTACT = { email_from: "email", phone: "phone" };
/** Without its document, Odoo fails on a line with no more than the field's name. */
const DOCUMENTS: Record<string, string> = {
  "account.move.line": "move_id",
  "sale.order.line": "order_id",
  "purchase.order.line": "order_id",
};

export function gapIn(model: Model, source: Source, entry: Entry): string | undefined {
  const { record, values } = entry;
  return gapInStock(model, source, entry) ?? (record ? gapInRepricing(model, values, record) : gapInNew(model, entry));
}

function gapInNew(model: Model, { given }: Entry): string | undefined {
  const document = model.find(DOCUMENTS[model.name] ?? "");
  if (document && !(document.name in given))
    return `A line needs its ${document.label}. Create the ${document.relation} first, and give its id under ${document.name}.`;
  const isInvoice = model.name === "account.move" && ("invoice_date" in given || "invoice_date_due" in given);
  if (isInvoice && !given[kindField(model)?.name ?? ""])
    return "It would be a journal entry, not an invoice. Add a column Type, such as Customer Invoice or Vendor Bill.";
  return gapInPrice(model, given);
}

/** Odoo copies some values on to a linked record, which the file does not mean to change and undo does not reach. */
export async function refuseSpills(model: Model, source: Source, entries: Entry[]): Promise<void> {
  const sound = entries.filter(({ problems }) => problems.length === 0);
  if (model.name === "crm.lead") await protectContacts(model, source, sound);
  if (model.name === "product.product") await protectVariants(model, source, sound);
  if (model.name === "product.template") await refuseVariantKeys(model, source, sound);
  if (model.name === "res.partner") await protectOwnAddresses(model, source, sound);
  if (model.name === "res.partner" && supports(model.odoo.version, "addressToCompany"))
    await protectCompanies(model, source, sound);
  for (const entry of sound) entry.spills = entry.problems.length > 0;
}

async function protectContacts(model: Model, source: Source, entries: Entry[]): Promise<void> {
  const shared = Object.entries(SHARED_WITH_CONTACT);
  const giving = entries.filter(({ values }) => shared.some(([name]) => values[name]));
  const linked = await linkedTo(model, giving, "partner_id", Object.values(SHARED_WITH_CONTACT));
  for (const [{ values, problems }, contact] of linked) {
    for (const { heading, field } of source.columns) {
      const theirs = contact[shared.find(([name]) => name === field.name)?.[1] ?? ""];
      if (!theirs || !values[field.name] || keyForm(field, theirs) === keyForm(field, values[field.name])) continue;
      problems.push(
        `${heading}: Odoo would overwrite the linked contact's own with it. Clear the cell, or change that contact first.`,
      );
    }
  }
}

/** From saas~19.3 a mere part of the company's address, such as its country, would pass for another address. */
export async function leaveAddressToCompany(model: Model, entries: Entry[]): Promise<void> {
  if (model.name !== "res.partner" || !supports(model.odoo.version, "ownAddressChangesType")) return;
  const people = entries.filter((entry) => isNewPerson(entry) && ADDRESS.some((name) => entry.values[name]));
  for (const [{ values }, company] of await linkedTo(model, people, "parent_id", ADDRESS)) {
    const given = ADDRESS.filter((name) => values[name]).flatMap((name) => model.find(name) ?? []);
    const isTheirs = (field: Field) =>
      keyForm(field, values[field.name]) === keyForm(field, (company[field.name] as Row)?.id ?? company[field.name]);
    if (given.every(isTheirs)) for (const { name } of given) delete values[name];
  }
}

function isNewPerson({ record, values }: Entry): boolean {
  return !record && (values.type ?? "contact") === "contact";
}

/** A new person gets the address of their company, if it has one, in place of their own. */
async function protectOwnAddresses(model: Model, source: Source, entries: Entry[]): Promise<void> {
  const link = source.columns.find(({ field }) => field.name === "parent_id");
  const columns = source.columns.filter(({ field }) => ADDRESS.includes(field.name));
  if (!link || columns.length === 0) return;
  const people = entries.filter(isNewPerson);
  const saved = await linkedTo(model, people, "parent_id", ADDRESS);
  const lineOf = (person: Entry) => linkedLine(model, source, person, link) ?? 0;
  const above = source.rowsAt(people.map(lineOf).filter(Boolean));
  for (const person of people) {
    const [company, cells] = [saved.get(person), above.get(lineOf(person))?.cells];
    const theirs = ({ field, index }: Column) =>
      cells ? cellText(cells[index] ?? null) : ((company?.[field.name] as Row)?.id ?? company?.[field.name]);
    const own = ({ field, index }: Column) =>
      cells ? cellText(person.cells[index] ?? null) : person.values[field.name];
    if (!columns.some(theirs) && !ADDRESS.some((name) => company?.[name])) continue;
    const lost = columns.find(
      (column) => own(column) && keyForm(column.field, own(column)) !== keyForm(column.field, theirs(column)),
    );
    if (!lost) continue;
    person.problems.push(
      `${lost.heading}: Odoo would replace it with the company's address. To keep it, give the person the type other; else clear it.`,
    );
  }
}

async function protectCompanies(model: Model, source: Source, entries: Entry[]): Promise<void> {
  const { key } = source;
  const moving = entries.filter(({ record, values }) => record && ADDRESS.some((name) => name in values));
  if (moving.length === 0) return;
  const own = await rowsOf(model, moving, ["type"]);
  const people = moving.filter(({ record, values }) => (values.type ?? own.get(record?.id)?.type) === "contact");
  const companies = await linkedTo(model, people, "parent_id", [key?.field.name ?? "id", ...ADDRESS]);
  const lineOf = (company: Row) => key && source.firstLineOf(key, String(company[key.field.name]));
  const rows = source.rowsAt([...companies.values()].flatMap((company) => lineOf(company) ?? []));
  for (const [{ values, cells, problems }, company] of companies) {
    const theirs = rows.get(lineOf(company) ?? 0)?.cells ?? [];
    const column = source.columns.find(
      ({ field: { name }, index }) =>
        ADDRESS.includes(name) &&
        name in values &&
        company[name] &&
        values[name] !== ((company[name] as Row).id ?? company[name]) &&
        cellText(cells[index] ?? null) !== cellText(theirs[index] ?? null),
    );
    if (!column) continue;
    problems.push(
      `${column.heading}: Odoo would move this person's company, and all its people, there too. Change the company's row, or give the person the type other.`,
    );
  }
}

/** A product has one price, to which each variant adds its extra. Only `lst_price` has that extra in it, and where it is stored, it is the variant's own. */
async function protectVariants(model: Model, source: Source, entries: Entry[]): Promise<void> {
  const { key, columns } = source;
  const hasOwn = model.find("lst_price")?.stored;
  const column = columns.find(({ field }) => field.name === "list_price" || (field.name === "lst_price" && !hasOwn));
  const repriced = entries.filter(({ record, values }) => record && column && column.field.name in values);
  if (!column || repriced.length === 0) return;
  const { heading, field, index, read } = column;
  const instead = hasOwn
    ? "map this column to lst_price for each variant's own"
    : "import each variant's own into product.pricelist.item";
  const own = await rowsOf(model, repriced, ["product_tmpl_id"]);
  const templateOf = (row?: Row) => (row?.product_tmpl_id as Row | undefined)?.id;
  const args = [[["product_tmpl_id", "in", [...own.values()].map(templateOf)]]];
  const fields = [key?.field, model.find("product_tmpl_id"), model.find("price_extra")];
  const variants = await readFields(model, await model.read<number[]>("search", { args }), fields);
  const lineOf = (variant: Row) => (key && source.firstLineOf(key, String(variant[key.field.name]))) ?? 0;
  const families = Map.groupBy(variants, templateOf);
  const related = [...families.values()].filter((family) => family.length > 1 || family[0]?.price_extra).flat();
  const rows = source.rowsAt(related.map(lineOf).filter(Boolean));
  for (const entry of repriced) {
    const family = related.filter((variant) => templateOf(variant) === templateOf(own.get(entry.record?.id)));
    const bases = family.map((variant) => {
      const cell = rows.get(lineOf(variant))?.cells[index] ?? null;
      const extra = heading === "list_price" ? 0 : Number(variant.price_extra ?? 0);
      if (isBlank(cell) || (extra && field.name === "list_price")) return undefined;
      return (Number(attempt(entry, column, () => read(cell))) - extra).toFixed(6);
    });
    if (bases.every((base) => base !== undefined && base === bases[0])) continue;
    entry.problems.push(
      `${heading}: A product's variants share one price, plus their extras. Set it on product.template, or ${instead}.`,
    );
  }
}

/** A product with variants has no code of its own, so the key would miss it and make it again. */
async function refuseVariantKeys(model: Model, { key }: Source, entries: Entry[]): Promise<void> {
  const created = entries.filter(({ record }) => !record);
  if (!key || !["default_code", "barcode"].includes(key.field.name) || created.length === 0) return;
  const { name } = key.field;
  const variants = await model.related(await model.field("product_variant_ids"));
  const rows = await rowsSpelled(
    variants,
    name,
    created.map(({ given }) => given[name]),
  );
  const taken = new Set(rows.map((row) => keyForm(key.field, row[name])));
  for (const { given, problems } of created)
    if (taken.has(keyForm(key.field, given[name])))
      problems.push(`${key.heading}: It belongs to a variant of an existing product. Import into product.product.`);
}

/** The record that each row will link to, once it is saved. */
async function linkedTo(model: Model, entries: Entry[], link: string, names: string[]): Promise<Map<Entry, Row>> {
  if (entries.length === 0) return new Map();
  const own = await rowsOf(model, entries, [link]);
  const idOf = ({ record, values }: Entry) => (values[link] ?? (own.get(record?.id)?.[link] as Row)?.id) as number;
  const related = await model.related(await model.field(link));
  const fields = names.map((name) => related.find(name));
  const rows = await readFields(related, [...new Set(entries.map(idOf).filter(Boolean))], fields);
  const byId = new Map(rows.map((row) => [row.id, row]));
  return new Map(
    entries.filter((entry) => byId.has(idOf(entry))).map((entry) => [entry, byId.get(idOf(entry)) as Row]),
  );
}

async function rowsOf(model: Model, entries: Entry[], names: string[]): Promise<Map<number | undefined, Row>> {
  const ids = entries.flatMap(({ record }) => record?.id ?? []);
  const fields = names.map((name) => model.find(name));
  return new Map((await readFields(model, ids, fields)).map((row) => [row.id, row]));
}
