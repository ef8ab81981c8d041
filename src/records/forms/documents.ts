import { isObject, type JsonObject } from "../../json.ts";
import { supports } from "../../odoo/compat/features.ts";
import { evaluate } from "../../odoo/python-expression.ts";
import type { Field } from "../../odoo/schema.ts";
import { kindField, playedTaxes } from "../invoices.ts";
import type { Model } from "../model.ts";
import { isSame } from "../same.ts";
import { carryToLines } from "./carried.ts";
import { Form, type FormOptions, type Replies, type Slot } from "./form.ts";

/** Where `create` and `write` skip rules that the form applies, on every version or only before Odoo 16. */
const ALWAYS_PLAYED = ["purchase.order", "calendar.event"];
/** `create` prices a purchase line for the vendor's smallest quantity, whatever is ordered. */
const PLAYED_WHEN_NEW = ["purchase.order.line"];
const PLAYED_BEFORE_16 = `sale.order sale.order.line purchase.order.line account.move account.invoice
  account.invoice.line account.payment stock.picking stock.move mrp.production crm.lead hr.expense`.split(/\s+/);

const CHOSEN_BY_MENU = ["company_id", "move_type", "picking_type_id"];
/** The fields whose rules matter come first, as a person fills them in. */
const TYPED_FIRST = [...CHOSEN_BY_MENU, "partner_id", "product_id"];
const NOT_OF_THE_FORM = /^(message_|activity_|website_message|create_|write_|id$|state$)/;

/** Fills in what Odoo's form would: a customer's terms and addresses, a product's price and taxes. */
export class FormPlayer {
  /** A new record's defaults are the same all through one call. */
  readonly #blank = new Map<string, Form>();
  readonly #replies: Replies = new Map();
  readonly #whole: boolean;

  /** With `whole`, every line gets all of its values, on every version, as an unsaved record needs. */
  constructor({ whole = false } = {}) {
    this.#whole = whole;
  }

  async complete(model: Model, given: JsonObject, options: FormOptions = {}): Promise<JsonObject> {
    const playsLines = this.#whole || !supports(model.odoo.version, "computedLines");
    const isPlayed =
      this.#whole ||
      ALWAYS_PLAYED.includes(model.name) ||
      (!options.id && PLAYED_WHEN_NEW.includes(model.name)) ||
      (playsLines && (options.parent || PLAYED_BEFORE_16.includes(model.name)));
    // Rules hang on relations, quantities and dates. A new text sets none off.
    const triggers = Object.keys(given).some(
      (name) => !["char", "text", "html", "boolean"].includes(model.find(name)?.type ?? ""),
    );
    if (!isPlayed || !triggers) return given;

    const form = await this.#open(model, given, options);
    // A new invoice line opens with the journal's account and that account's taxes, and `create` gives it neither.
    const taxes = options.parent && !options.id && !given.display_type ? playedTaxes(model) : undefined;
    if (taxes) form.values = { ...form.values, [taxes.name]: [] };
    const isOfLine = (field: Field) =>
      taxes !== undefined && (field === taxes || (field.name === "account_id" && Boolean(form.values.account_id)));
    const before = form.values;
    await form.set(given);
    const wantsDefaults = this.#whole && options.parent && !options.id;
    // The record is saved without the menu's context, and so without the defaults that came from it.
    const needsMenu = given.picking_type_id || hasInvoiceType(model, given);
    const isFromMenu = ({ name, type }: Field) =>
      Boolean(needsMenu && !options.id && type === "many2one" && form.values[name]);
    const isFilled = (field: Field) =>
      wantsDefaults || isFromMenu(field) || isOfLine(field) || !isSame(before[field.name], form.values[field.name]);
    const filled = form.toOdoo((field) => isSaved(field) && isFilled(field), true);
    // An unsaved line has no links to add one to, so it gets the whole list.
    const lists = this.#whole ? form.toOdoo(({ name, type }) => type === "many2many" && name in given, true) : {};
    const values = { ...filled, ...given, ...lists };
    for (const [name, commands] of Object.entries(given)) {
      const field = model.find(name);
      if (field?.type === "one2many" && field.inverse && (playsLines || PLAYED_WHEN_NEW.includes(field.relation ?? "")))
        values[name] = await this.#completeLines(form, field, commands as unknown[][]);
    }
    return options.id ? values : carryToLines(model, given, values);
  }

  async #open(model: Model, given: JsonObject, options: FormOptions): Promise<Form> {
    const own = { ...options, context: { ...options.context, ...(!options.id && menuDefaults(model, given)) } };
    const key = JSON.stringify([model.name, own]);
    const blank =
      this.#blank.get(key) ??
      (await new Form(model, await slotsOf(model, Object.keys(options.parent ?? {})), own, this.#replies).open());
    this.#blank.set(key, blank);
    return blank.copy();
  }

  async #completeLines(form: Form, field: Field, commands: unknown[][]): Promise<unknown[]> {
    const related = await form.model.related(field);
    const declared = (await form.model.views()).form.fields.find(({ name }) => name === field.name)?.context;
    const own = declared ? evaluate(declared, form.toRecord()) : undefined;
    // With this key, saas~19.4's form gives the company's tax to a line that `create` leaves without one.
    const { from_invoice_tab: _, ...context } = isObject(own) ? own : {};
    const parent = { [field.inverse ?? ""]: { ...form.toOdoo(), ...(form.options.id && { id: form.options.id }) } };
    const completed = [];
    for (const [code, id, values] of commands) {
      const options = {
        id: code === 1 ? (id as number) : undefined,
        parent,
        context: { ...form.options.context, ...context },
      };
      completed.push([code, id, isObject(values) ? await this.complete(related, values, options) : values]);
    }
    return completed;
  }
}

/** A journal's default, for one, depends on the kind of document that the menu opens. */
export function menuDefaults(model: Model, given: JsonObject): JsonObject {
  const names = [...CHOSEN_BY_MENU, ...(hasInvoiceType(model, given) ? ["type"] : [])].filter((name) => given[name]);
  // `account.invoice` looks for them in the context under their plain names.
  const prefixes = model.name === "account.invoice" ? ["default_", ""] : ["default_"];
  return Object.fromEntries(prefixes.flatMap((prefix) => names.map((name) => [prefix + name, given[name]])));
}

/** Before Odoo 14 an invoice's kind is `type`, and `create` does not always choose the journal by it. */
function hasInvoiceType(model: Model, given: JsonObject): boolean {
  return kindField(model)?.name === "type" && Boolean(given.type);
}

/** Odoo computes the others itself when it saves. */
export function isSaved(field: Field): boolean {
  return field.stored && !field.related && !(field.readonly && !field.editableIn && field.computed);
}

export async function slotsOf(model: Model, without: string[]): Promise<Slot[]> {
  const slots: Slot[] = [];
  for (const field of model.fields) {
    const isKept =
      field.stored &&
      !["one2many", "binary"].includes(field.type) &&
      !(field.computed && field.readonly && field.type !== "many2one");
    if (isKept && !NOT_OF_THE_FORM.test(field.name) && !without.includes(field.name) && !(await model.withholds(field)))
      slots.push({ field });
  }
  const rank = ({ field }: Slot) => TYPED_FIRST.indexOf(field.name) + 1 || TYPED_FIRST.length + 1;
  return slots.sort((a, b) => rank(a) - rank(b));
}
