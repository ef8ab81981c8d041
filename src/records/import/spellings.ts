import type { Field } from "../../odoo/schema.ts";
import type { Model } from "../model.ts";

/**
 * What people call the commonest columns where Odoo's label is another. Only what can mean nothing else belongs here:
 * "Address", "Contact" and "Unit cost" are asked about.
 */
type Spellings = Record<string, string>;

/** Odoo has one field for a person's name, so these are joined, in this order. */
export const NAME_PARTS = {
  given: "First name, Given name, Prénom, Vorname",
  middle: "Middle name",
  family: "Last name, Surname, Family name, Nachname",
};

export const REMARKS = "Notes, Note, Remarks, Remark, Comments, Comment, Remarques, Commentaires, Bemerkungen";

const PRODUCT_CODE =
  "SKU, Ref, Reference, Product code, Item code, Item number, Article number, Code article, Artikelnummer";
const MINIMUM = "Minimum quantity, Min quantity, Min qty, MOQ";
const VALIDITY = { date_start: "Valid from", date_end: "Valid to, Valid until" };

const PRODUCT_LINK = `Internal reference, ${PRODUCT_CODE}`;
const EMAIL = "Email, Email address, Mail, Courriel, Adresse e-mail, Adresse mail, E-Mail-Adresse, Correo";
const PHONE =
  "Phone, Tel, Tel no, Telephone, Telephone number, Phone no, Phone number, Numéro de téléphone, Telefonnummer";
const MOBILE = "Mobile, Mobile phone, Mobile number, Cell phone, Portable, Handy";
const FULL_NAME = `Full name, Nom complet, ${Object.values(NAME_PARTS).join(", ")}`;
const IBAN = "IBAN, Bank account, Bank account number";
const ON_HAND = "On hand, Quantity on hand, Qty on hand, Stock, Stock on hand, In stock";

const CONTACT: Spellings = {
  name: FULL_NAME,
  email: EMAIL,
  phone: PHONE,
  mobile: MOBILE,
  street: "Street 1, Street address, Address 1, Address line 1",
  street2: "Address 2, Address line 2, Complément d'adresse",
  zip: "Zip code, Postcode, Postal code, Zip/Postal code, PLZ, Postleitzahl",
  city: "Town, Town/City, City/Town, Localité, Ort",
  state_id: "Province, State/Province",
  country_id: "Country/Region",
  website: "Web, Web page, Homepage, Site web, Site internet, Webseite",
  vat: "VAT no, VAT number, VAT ID, TVA, Numéro de TVA, USt-IdNr",
  function: "Job title, Fonction",
  comment: REMARKS,
  bank_ids: IBAN,
  customer_rank: "Is a customer, Is customer",
  supplier_rank: "Is a vendor, Is vendor, Is a supplier, Is supplier",
};

const PRODUCT: Spellings = {
  name: "Product name, Item name, Nom du produit, Désignation, Bezeichnung",
  default_code: PRODUCT_CODE,
  barcode: "EAN, EAN13, GTIN, UPC, Code-barre",
  list_price: "Price, Sales price, Sale price, Selling price, Prix, Preis, Precio",
  standard_price: "Cost price, Prix de revient",
  categ_id: "Category, Catégorie, Kategorie",
  uom_id: "UoM, Unit, Unit of measure",
  description: REMARKS,
  qty_available: ON_HAND,
  seller_ids: "Vendor, Supplier",
  taxes_id: "Sales tax, Sales taxes, Customer taxes",
  supplier_taxes_id: "Purchase tax, Purchase taxes, Vendor taxes",
  sale_ok: "Can be sold",
  purchase_ok: "Can be purchased",
};

const VENDOR_PRICE: Spellings = {
  partner_id: "Supplier",
  min_qty: MINIMUM,
  ...VALIDITY,
};

const PRICE_RULE: Spellings = {
  product_id: PRODUCT_LINK,
  fixed_price: "Price, Unit price, Sales price, Sale price, Selling price, Prix, Preis, Precio",
  percent_price: "Discount %, Remise %, Rabatt %",
  min_quantity: MINIMUM,
  ...VALIDITY,
};

const LEAD: Spellings = {
  partner_id: "Customer",
  stage_id: "Status",
  email_from: EMAIL,
  phone: PHONE,
  description: REMARKS,
};

const EMPLOYEE: Spellings = {
  name: FULL_NAME,
  work_email: EMAIL,
  work_phone: PHONE,
  mobile_phone: MOBILE,
  birthday: "Date of birth, Birthday",
};

const ASSIGNEE = "Assignee, Assignees, Assigned to";
const TASK: Spellings = { name: "Task, Task name", user_ids: ASSIGNEE, user_id: ASSIGNEE, date_deadline: "Due date" };

const STOCK = `Quantity, Qty, ${ON_HAND}`;
const COUNTED = "Count, Counted, Counted quantity";
const COUNT: Spellings = {
  product_id: PRODUCT_LINK,
  inventory_quantity: COUNTED,
  inventory_quantity_auto_apply: STOCK,
};

const REORDERING: Spellings = {
  product_id: PRODUCT_LINK,
  product_min_qty: "Min, Minimum, Minimum quantity, Min qty",
  product_max_qty: "Max, Maximum, Maximum quantity, Max qty",
};

const LINE: Spellings = { product_id: PRODUCT_LINK, price_unit: "Price" };

const SPELLINGS: Record<string, Spellings> = {
  "res.partner": CONTACT,
  "product.template": PRODUCT,
  "product.product": PRODUCT,
  "product.supplierinfo": VENDOR_PRICE,
  "product.pricelist.item": PRICE_RULE,
  "res.partner.bank": { acc_number: IBAN, account_number: IBAN },
  "crm.lead": LEAD,
  "hr.employee": EMPLOYEE,
  "project.task": TASK,
  "stock.quant": COUNT,
  "stock.warehouse.orderpoint": REORDERING,
  "sale.order.line": { ...LINE, product_uom_qty: "Qty" },
  "purchase.order.line": { ...LINE, product_qty: "Qty" },
};

/** Where a version or a user lacks a field, the one that takes its values. */
const STAND_INS: Spellings = { mobile: "phone", inventory_quantity_auto_apply: "inventory_quantity" };

export function spellingsOf(model: Model, field: Field): string[] {
  const name = model.nameOf(field);
  const lacking = Object.keys(STAND_INS).filter((other) => STAND_INS[other] === name && !model.find(other));
  return [name, ...lacking].flatMap((own) => SPELLINGS[model.name]?.[own]?.split(", ") ?? []);
}
