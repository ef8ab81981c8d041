import { failedWith } from "../failure.ts";
import type { Field } from "../odoo/schema.ts";
import type { Named, Row } from "../odoo/session.ts";
import { parseLayout, type ViewField, type Views } from "../odoo/views.ts";
import { fitting } from "./budget.ts";
import { isMoney } from "./groups/currency.ts";
import type { Model } from "./model.ts";
import { isPerCompany, ownCompanyField } from "./per-company.ts";
import { valueAt } from "./present.ts";
import { type Column, showable } from "./selection.ts";

const MAX_DEFAULT_COLUMNS = 12;
const WITHOUT_A_LIST_VIEW = ["state", "date", "partner_id", "amount_total"];
const DRAWN_AS_WIDGETS = [
  "state",
  "amount_untaxed",
  "amount_tax",
  "amount_total",
  "payment_state",
  "invoice_status",
  "active",
];
/** Views show these as icons. */
export const DECORATIONS =
  /^(activity_(?!type_id)|message_(?!type)|my_activity_|json_|kanban_(?!state$)|has_|show_)|_(json|widget|warning|warning_text)$|^(sequence|color|(vat|company_registry|type_address)_label)$/;

/** The id always comes first, as the link and every later call need it. */
export function toTable(columns: Column[], rows: Row[], bytes?: number) {
  const shown = columns.filter(({ name }) => name !== "id");
  return {
    columns: ["id", ...shown.map(({ name }) => name)],
    rows: fitting(rows, (row) => [row.id, ...shown.map(({ hops }) => valueAt(row, hops))], bytes),
  };
}

/** Odoo refuses some views to users who may read the records, such as employees' to anyone outside HR. */
export async function viewsOrNone(model: Model): Promise<Views> {
  const views: Views = await model.views().catch((error: unknown) => {
    if (!failedWith(error, "access", "odoo")) throw error;
    model.odoo.notes.add(`Odoo shows this user no view of ${model.name}, so name the fields that you need.`);
    return { list: parseLayout(undefined), form: parseLayout(undefined), reports: [] };
  });
  if (!views.unavailable) return views;
  model.odoo.notes.add("This Odoo cannot send its views over XML-RPC, so the default fields are chosen without them.");
  const fields = model.fields
    .filter(({ stored }) => stored)
    .map(({ name }) => ({ name, hidden: false, invisible: [], required: [], readonly: [] }));
  return { ...views, form: { fields, buttons: [] } };
}

/** The columns of the list view that this user sees. */
export async function defaultColumns(model: Model): Promise<Column[]> {
  const listed = listFields(model, (await viewsOrNone(model)).list.fields);
  const hasName = listed.some(({ name }) => /^(x_|display_|complete_)?name$/.test(name));
  // A list may show the partner only under a condition, as that of invoices does.
  const partner = listed.some(({ name }) => name.includes("partner")) ? [] : ["partner_id"];
  const isDocument = model.find("amount_total") !== undefined;
  const extra = listed.length < 2 ? WITHOUT_A_LIST_VIEW : [...(isDocument ? partner : []), "state"];
  // Views hide these unless a setting is on, and rows that differ only in them would look alike.
  const places = [model.find("location_id"), model.companyField].filter((field) => field?.required);
  const fields = [
    ...(hasName ? [] : [model.find("display_name")]),
    ...listed.slice(0, MAX_DEFAULT_COLUMNS),
    ...extra.map((name) => model.find(name)),
    ...places,
  ];
  return withCurrencies(model, await showable(model, fields));
}

/** The fields of a view that hold a value for a person to read. */
export function visibleFields(model: Model, fields: ViewField[]): Field[] {
  const shown = fields.filter(({ name, hidden }) => !hidden && !DECORATIONS.test(name));
  return [...new Set(shown.flatMap(({ name }) => model.find(name) ?? []))].filter(
    ({ type }) => !["one2many", "json", "binary", "properties_definition"].includes(type),
  );
}

export function listFields(model: Model, fields: ViewField[]): Field[] {
  return visibleFields(model, fields).filter(({ type }) => !["many2many", "properties"].includes(type));
}

/** The fields of the form, with the state and totals that it draws as widgets, and less the counters of its buttons. */
export function formFields(model: Model, fields: ViewField[]): Field[] {
  const shown = visibleFields(model, fields).filter(({ name, stored }) => stored || !name.endsWith("_count"));
  return [...shown, ...DRAWN_AS_WIDGETS.flatMap((name) => model.find(name) ?? [])];
}

/** An amount says nothing without its currency. */
export async function withCurrencies(model: Model, columns: Column[]): Promise<Column[]> {
  const currencies = await currencyColumns(model, columns);
  return [...columns, ...currencies.filter(({ name }) => !columns.some((column) => column.name === name))];
}

function currencyColumns(model: Model, columns: Column[]): Promise<Column[]> {
  const amounts = columns.flatMap(({ hops }) => (hops[0]?.field.type === "monetary" ? [hops[0].field] : []));
  return showable(
    model,
    amounts.map((field) => model.find(field.currencyField ?? "currency_id")),
  );
}

/** The one currency of all the amounts in `shown`, if that is certain. `rows` were read `withCurrencies`. */
export async function sharedCurrency(model: Model, shown: Column[], rows: Row[]): Promise<string | undefined> {
  // A report converts its amounts, and keeps the document's currency beside them.
  if (model.name.endsWith(".report")) return undefined;
  const currencies = await currencyColumns(model, shown);
  const codes = new Set(
    currencies.flatMap(({ hops }) => rows.flatMap((row) => (valueAt(row, hops) as Named | null)?.[1] ?? [])),
  );
  const unshown = currencies.map(({ name }) => name).filter((name) => !shown.some((column) => column.name === name));
  if (codes.size > 1 && unshown.length > 0) {
    model.odoo.notes.add(
      `Amounts are in ${[...codes].sort().join(" and ")}. Add ${unshown.join(" and ")} to fields before you quote or compare them.`,
    );
  }
  // A price in a plain float, or an amount of another record, may be in any currency.
  const isUncovered = ({ hops }: Column) =>
    hops.some(({ field }, index) => isMoney(field) && (index > 0 || field.type !== "monetary"));
  return codes.size === 1 && !shown.some(isUncovered) ? [...codes][0] : undefined;
}

/** Costs, account codes and the like differ by company, and a record that companies share is read in one. */
export function noteCompany(model: Model, columns: Column[]): void {
  const { company, user, notes } = model.odoo;
  const perCompany = columns.filter(({ hops }) => {
    const last = hops.at(-1);
    return last && isPerCompany(last.model, last.field);
  });
  if (company || user.companyIds.length < 2 || perCompany.length === 0) return;
  const distinct = [...new Set(perCompany.map(({ name }) => name))];
  const names = distinct.length > 3 ? "Values that differ by company" : distinct.join(", ");
  const own = ownCompanyField(model) ? ", unless the record belongs to another company" : "";
  notes.add(`${names}: as in ${user.company[1]}${own}. Pass company for another.`);
}
