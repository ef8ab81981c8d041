import type { JsonObject } from "../json.ts";
import type { Field } from "../odoo/schema.ts";
import type { Row } from "../odoo/session.ts";
import type { Model } from "./model.ts";
import { readFields } from "./read-fields.ts";

/** A pricelist's rules and a vendor's prices, where Odoo saves without complaint what then gives a wrong price. */

const RULE = "product.pricelist.item";
const VENDOR_PRICE = "product.supplierinfo";

/** The `applied_on` that each link stands for, narrowest first. */
const SCOPES = { product_id: "0_product_variant", product_tmpl_id: "1_product", categ_id: "2_product_category" };
/** The `compute_price` under which each amount counts. */
const METHODS = {
  fixed_price: "fixed",
  percent_price: "percentage",
  price_discount: "formula",
  price_markup: "formula",
  price_surcharge: "formula",
};

/** Left alone, a new rule is a fixed price whatever else it holds, and on older versions is for "All Products". */
export function kindOfRule(model: Model, values: JsonObject): JsonObject {
  if (model.name !== RULE) return {};
  const first = (kinds: Record<string, string>) => Object.entries(kinds).find(([name]) => values[name])?.[1];
  const applied_on = values.applied_on ?? first(SCOPES);
  const display_applied_on = applied_on === SCOPES.categ_id && applied_on;
  const kind = { applied_on, display_applied_on, compute_price: first(METHODS) };
  return Object.fromEntries(Object.entries(kind).filter(([, value]) => value));
}

/** What a row of a price list must not leave empty, as Odoo would read the gap as "every product" or "for nothing". */
export function gapInPrice(model: Model, given: JsonObject): string | undefined {
  const has = (...names: string[]) => names.some((name) => name in given);
  if (model.name === VENDOR_PRICE && !has("product_id", "product_tmpl_id"))
    return "A new vendor price needs its product. Fill it in.";
  if (model.name !== RULE) return undefined;
  if (!has("compute_price", ...Object.keys(METHODS)))
    return "It has no price or discount, and would sell for nothing. Fill one in, or remove the row.";
  if (!has("applied_on", ...Object.keys(SCOPES)))
    return "It names no product or category, and would price every product. Name one, or put 3_global under applied_on.";
  return undefined;
}

/** The fields that `gapInRepricing` needs of a record. */
export function priceFields({ name }: Model): string[] {
  return name === RULE ? ["compute_price"] : [];
}

/** An amount counts only in a rule of its kind. In any other, Odoo saves it and keeps the old price. */
export function gapInRepricing(model: Model, values: JsonObject, record: Row): string | undefined {
  const wanted = kindOfRule(model, values).compute_price;
  const kind = values.compute_price ?? record.compute_price;
  if (!wanted || Object.entries(METHODS).some(([name, own]) => values[name] && own === kind)) return undefined;
  return `The rule's kind is ${kind}, so this amount would change no price. Put ${wanted} under compute_price.`;
}

/** A rule ends at a moment, and "valid to 31 January" includes that day. */
export function throughLastDay(model: Model, field: Field, value: unknown): unknown {
  const isEnd = model.name === RULE && field.name === "date_end" && field.type === "datetime";
  return isEnd && /^\d{4}-\d\d-\d\d$/.test(String(value)) ? `${value}T23:59:59` : value;
}

/** A product lists its prices by its template, which older versions do not work out from the variant. */
export async function addTemplates(model: Model, list: JsonObject[]): Promise<void> {
  const lacking = list.filter((values) => values.product_id && !values.product_tmpl_id);
  const variants = await variantsIn(model, lacking);
  for (const values of isPrice(model) ? lacking : [])
    values.product_tmpl_id = variants.get(values.product_id)?.template;
}

/** Restates prices in one form, as one for a product's only variant is one for the product. */
export async function byProduct(model: Model, list: JsonObject[]): Promise<void> {
  const variants = await variantsIn(model, list);
  for (const values of isPrice(model) && list.some(namesProduct) ? list : []) {
    const variant = variants.get(values.product_id);
    values.product_tmpl_id = variant?.template ?? values.product_tmpl_id;
    values.product_id = variant?.hasSiblings ? values.product_id : false;
  }
}

/** The link to a price's vendor or pricelist. */
export function ownsPrice(model: Model, field: Field): boolean {
  return isPrice(model) && ["partner_id", "pricelist_id"].includes(model.nameOf(field));
}

const isPrice = ({ name }: Model) => name === RULE || name === VENDOR_PRICE;
const namesProduct = (values: JsonObject) => "product_id" in values || "product_tmpl_id" in values;

async function variantsIn(model: Model, list: JsonObject[]) {
  const found = new Map<unknown, { template: number; hasSiblings: boolean }>();
  const ids = [...new Set(list.map((values) => values.product_id as number).filter(Boolean))];
  if (!isPrice(model) || ids.length === 0) return found;
  const variants = await model.related(await model.field("product_id"));
  const fields = [variants.find("product_tmpl_id"), variants.find("product_variant_count")];
  for (const { id, product_tmpl_id, product_variant_count } of await readFields(variants, ids, fields))
    found.set(id, { template: (product_tmpl_id as Row).id, hasSiblings: Number(product_variant_count) > 1 });
  return found;
}
