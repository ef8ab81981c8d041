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

const CONTACT: Spellings = {
  name: `Full name, Nom complet, ${Object.values(NAME_PARTS).join(", ")}`,
  email: "Email address, Mail, Courriel, Adresse e-mail, Adresse mail, E-Mail-Adresse, Correo",
  phone: "Tel, Tel no, Telephone, Telephone number, Phone no, Phone number, Numéro de téléphone, Telefonnummer",
  mobile: "Mobile phone, Mobile number, Cell phone, Portable, Handy",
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
};

const PRODUCT: Spellings = {
  name: "Product name, Item name, Nom du produit, Désignation, Bezeichnung",
  default_code: PRODUCT_CODE,
  barcode: "EAN, EAN13, GTIN, UPC, Code-barre",
  list_price: "Price, Sale price, Selling price, Prix, Preis, Precio",
  standard_price: "Cost price, Prix de revient",
  categ_id: "Category, Catégorie, Kategorie",
  uom_id: "UoM, Unit, Unit of measure",
  description: REMARKS,
  sale_ok: "Can be sold",
  purchase_ok: "Can be purchased",
};

const VENDOR_PRICE: Spellings = {
  partner_id: "Supplier",
  min_qty: MINIMUM,
  ...VALIDITY,
};

const PRICE_RULE: Spellings = {
  product_id: `Internal reference, ${PRODUCT_CODE}`,
  fixed_price: "Price, Unit price, Sales price, Sale price, Selling price, Prix, Preis, Precio",
  percent_price: "Discount %, Remise %, Rabatt %",
  min_quantity: MINIMUM,
  ...VALIDITY,
};

export const SPELLINGS: Record<string, Spellings> = {
  "res.partner": CONTACT,
  "product.template": PRODUCT,
  "product.product": PRODUCT,
  "product.supplierinfo": VENDOR_PRICE,
  "product.pricelist.item": PRICE_RULE,
};
