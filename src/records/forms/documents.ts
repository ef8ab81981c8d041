import { isObject, type JsonObject } from "../../json.ts";
import { supports } from "../../odoo/compat/features.ts";
import { evaluate } from "../../odoo/python-expression.ts";
import type { Field } from "../../odoo/schema.ts";
import type { Model } from "../model.ts";
import { Form, type FormOptions, isSame, type Slot } from "./form.ts";

/** Where `create` and `write` skip rules that the form applies, on every version or only before Odoo 16. */
const ALWAYS_PLAYED = ["purchase.order"];
const PLAYED_BEFORE_16 = `sale.order sale.order.line purchase.order.line account.move account.invoice
  account.invoice.line account.payment stock.picking stock.move mrp.production crm.lead hr.expense`.split(/\s+/);

/** The fields whose rules matter come first, as a person fills them in. */
const TYPED_FIRST = ["company_id", "move_type", "picking_type_id", "partner_id", "product_id"];
const NOT_OF_THE_FORM = /^(message_|activity_|website_message|create_|write_|id$|state$)/;
const TOTALS = ["amount_untaxed", "amount_tax", "amount_total"];

/** Fills in what Odoo's form would: a customer's terms and addresses, a product's price and taxes. */
export class FormPlayer {
  /** A new record's defaults are the same all through one call. */
  readonly #blank = new Map<string, Form>();

  async complete(model: Model, given: JsonObject, options: FormOptions = {}): Promise<JsonObject> {
    const playsLines = !supports(model.odoo.version, "computedLines");
    const isPlayed =
      ALWAYS_PLAYED.includes(model.name) || (playsLines && (options.parent || PLAYED_BEFORE_16.includes(model.name)));
    // Rules hang on relations, quantities and dates. A new text sets none off.
    const triggers = Object.keys(given).some(
      (name) => !["char", "text", "html", "boolean"].includes(model.find(name)?.type ?? ""),
    );
    if (!isPlayed || !triggers) return given;

    const form = await this.#open(model, given, options);
    const before = form.values;
    await form.set(given);
    const filled = form.toOdoo((field) => isSaved(field) && !isSame(before[field.name], form.values[field.name]), true);
    const values = { ...filled, ...given };
    for (const [name, commands] of playsLines ? Object.entries(given) : []) {
      const field = model.find(name);
      if (field?.type === "one2many" && field.inverse)
        values[name] = await this.#completeLines(form, field, commands as unknown[][]);
    }
    return values;
  }

  async #open(model: Model, given: JsonObject, options: FormOptions): Promise<Form> {
    // A journal's default, for one, depends on the kind of document that the menu opens.
    const defaults = options.id
      ? []
      : TYPED_FIRST.slice(0, 3)
          .filter((name) => given[name])
          .map((name) => [`default_${name}`, given[name]]);
    const own = { ...options, context: { ...options.context, ...Object.fromEntries(defaults) } };
    const key = JSON.stringify([model.name, own]);
    const blank =
      this.#blank.get(key) ??
      (await new Form(model, await slotsOf(model, Object.keys(options.parent ?? {})), own).open());
    this.#blank.set(key, blank);
    return blank.copy();
  }

  async #completeLines(form: Form, field: Field, commands: unknown[][]): Promise<unknown[]> {
    const related = await form.model.related(field);
    const declared = (await form.model.views()).form.fields.find(({ name }) => name === field.name)?.context;
    const context = declared ? evaluate(declared, form.toRecord()) : undefined;
    const parent = { [field.inverse ?? ""]: { ...form.toOdoo(), ...(form.options.id && { id: form.options.id }) } };
    const completed = [];
    for (const [code, id, values] of commands) {
      const options = {
        id: code === 1 ? (id as number) : undefined,
        parent,
        context: { ...form.options.context, ...(isObject(context) && context) },
      };
      completed.push([code, id, isObject(values) ? await this.complete(related, values, options) : values]);
    }
    return completed;
  }
}

/** Odoo computes the others itself when it saves. */
function isSaved(field: Field): boolean {
  return field.stored && !field.related && !(field.readonly && !field.editableIn && field.computed);
}

async function slotsOf(model: Model, without: string[]): Promise<Slot[]> {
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

/** The totals that a document would have with these values. Nothing is stored. */
export async function totalsOf(model: Model, values: JsonObject, id?: number): Promise<JsonObject | undefined> {
  const totals = TOTALS.flatMap((name) => model.find(name) ?? []);
  for (const field of totals) if (await model.withholds(field)) return undefined;
  if (totals.length === 0) return undefined;
  const slots: Slot[] = [...(await slotsOf(model, [])), ...totals.map((field) => ({ field }))];
  for (const name of Object.keys(values)) {
    const field = model.find(name);
    if (field?.type !== "one2many") continue;
    const related = await model.related(field);
    slots.push({ field, lines: await slotsOf(related, [field.inverse ?? ""]) });
  }
  const context = values.move_type ? { default_move_type: values.move_type } : {};
  const form = await new Form(model, slots, { id, context }).open();
  await form.preview(values);
  return Object.fromEntries(totals.map(({ name }) => [name, form.values[name] || 0]));
}
