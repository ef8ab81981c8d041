import type { JsonObject } from "../../json.ts";
import type { Field } from "../../odoo/schema.ts";
import type { Row } from "../../odoo/session.ts";
import type { Model } from "../model.ts";
import type { Entry } from "./entry.ts";
import type { Source } from "./source.ts";

/** Stock on hand and stock counts, where Odoo saves without complaint what then moves no stock, or the wrong amount. */

const QUANT = "stock.quant";
const PRODUCTS = ["product.template", "product.product"];
/** From Odoo 15 the first waits to be applied, and the second is applied at once. */
const COUNTS = ["inventory_quantity", "inventory_quantity_auto_apply"];
const PLACE = ["product_id", "location_id", "lot_id", "package_id", "owner_id"];

export function howToCount(model: Model): string {
  if (model.name !== QUANT)
    return `Stock is set by a count. Import the products, as storable ones, and then their Product and Quantity into ${QUANT}.`;
  return model.find("inventory_quantity")
    ? "Import a count, with Product, Location and Quantity, and no ids."
    : "Odoo lets only an inventory administrator count stock.";
}

export function isOnHand({ name }: Model, field: Field): boolean {
  return name === QUANT ? field.name === "quantity" : PRODUCTS.includes(name) && field.name === "qty_available";
}

/** The fields that `gapInStock` needs of a record. */
export function stockFields({ name }: Model, { columns }: Source): string[] {
  const isSet = PRODUCTS.includes(name) && columns.some(({ field }) => field.name === "qty_available");
  return isSet ? ["type", "is_storable", "tracking", "product_variant_count"] : [];
}

/** A count without a location is of the only warehouse. */
export async function addLocation(model: Model, { columns }: Source, entries: Entry[]): Promise<void> {
  const created = entries.filter(({ record }) => !record).map(({ given }) => given);
  if (model.name !== QUANT || created.length === 0 || columns.some(({ field }) => field.name === "location_id")) return;
  const companyId = model.odoo.company?.id ?? model.odoo.user.company[0];
  const warehouses = await model.odoo.open("stock.warehouse");
  const args = [[["company_id", "=", companyId]], ["lot_stock_id"], 0, 2];
  const [only, another] = await warehouses.read<Row[]>("search_read", { args });
  if (only && !another) for (const given of created) given.location_id = only.lot_stock_id;
}

export function gapInStock(model: Model, source: Source, entry: Entry): string | undefined {
  if (model.name === QUANT) return entry.record ? undefined : gapInCount(model, source, entry);
  const { values, record } = entry;
  if (!PRODUCTS.includes(model.name) || !values.qty_available) return undefined;
  const product: JsonObject = { type: "consu", tracking: "none", ...record, ...values };
  if (product.type !== "consu" || !product.is_storable)
    return "Odoo keeps no stock of this product. Make it goods with is_storable, or clear its quantity.";
  const isSplit = model.name === "product.template" && Number(product.product_variant_count) > 1;
  if (isSplit || product.tracking !== "none" || Number(values.qty_available) < 0)
    return `Odoo takes no quantity here that is negative, or of several variants or lots. Import it into ${QUANT}.`;
  return undefined;
}

function gapInCount(model: Model, source: Source, entry: Entry): string | undefined {
  const [count, another] = COUNTS.filter((name) => name in entry.given);
  if (!count) return "It has no counted quantity. Write 0 if there is none, or remove the row.";
  if (another) return "It has two quantities. Pass mapping with null for the one that is not the count.";
  if (!entry.given.product_id || !entry.given.location_id) return "A count needs its Product and Location. Add them.";
  const place = source.columns.filter(({ field }) => PLACE.includes(field.name));
  const first = source.firstLineLike(place, entry);
  if (first < entry.line) return `It would replace the count on line ${first}. Add them up in one row.`;
  if (count === "inventory_quantity" && model.find("inventory_quantity_set")) {
    model.odoo.notes.add(
      "Counts change the stock once applied: press action_apply_inventory on the stock.quant records with inventory_quantity_set.",
    );
  }
  return undefined;
}
