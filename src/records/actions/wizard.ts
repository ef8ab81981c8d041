import { Failure } from "../../failure.ts";
import { isObject, type JsonObject } from "../../json.ts";
import { type Field, isToMany } from "../../odoo/schema.ts";
import type { Named } from "../../odoo/session.ts";
import type { Layout, ViewButton, ViewField } from "../../odoo/views.ts";
import { anyHolds } from "../buttons.ts";
import { Form, type Slot } from "../forms/form.ts";
import type { Line } from "../forms/lines.ts";
import type { Model } from "../model.ts";
import type { Odoo } from "../odoo.ts";
import { convertValues } from "../values.ts";
import { isNamed, listButtons } from "./choose.ts";
import { SCRIPTED_BUTTONS } from "./known.ts";
import { formLayout, requireViews } from "./layout.ts";

/** A dialog that Odoo has opened, and the records that it was opened on. */
export type Wizard = {
  model: string;
  title: string;
  context: JsonObject;
  viewId?: number;
  /** The caller named its model, and Odoo did not open it. */
  byName?: boolean;
  /** Set where the button has already made the wizard's record. */
  id?: number;
  subject: { model: string; records: Named[] };
};

/** A wizard with its form filled in as far as it goes. */
export class Dialog {
  readonly form: Form;
  readonly layout: Layout;
  /** What the caller typed, which is saved whatever kind of field it is in. */
  #typed: JsonObject = {};

  constructor(form: Form, layout: Layout) {
    this.form = form;
    this.layout = layout;
  }

  static async open(odoo: Odoo, { model: name, viewId, id, context }: Wizard): Promise<Dialog> {
    odoo.guard.follow(name);
    const model = await odoo.open(name);
    const layout = viewId ? await formLayout(model, viewId) : (await requireViews(model)).form;
    const slots = await slotsOf(model, [...layout.fields, ...unseenFields(model)]);
    return new Dialog(await new Form(model, slots, { id, context }).open(), layout);
  }

  get buttons(): ViewButton[] {
    const record = this.form.toRecord();
    const footer = this.layout.buttons.filter(({ type, inFooter }) => type === "object" && inFooter);
    const shown = footer.filter(({ invisible }) => !anyHolds(invisible, record));
    return shown.length > 0 ? shown : (SCRIPTED_BUTTONS[this.form.model.name] ?? []);
  }

  /** The fields that a person would see now. */
  get visible(): { field: Field; required: boolean; lines?: ViewField[] }[] {
    const record = this.form.toRecord();
    const shown = this.layout.fields.filter(({ hidden, invisible }) => !hidden && !anyHolds(invisible, record));
    return this.form.slots.flatMap(({ field }) => {
      const view = shown.find(({ name }) => name === field.name);
      return view ? [{ field, required: field.required || anyHolds(view.required, record), lines: view.lines }] : [];
    });
  }

  /** Odoo 13's payment dialog is the payment's own form, whose fields are read-only except in a draft. */
  isEditable(field: Field): boolean {
    return !field.readonly || Boolean(field.editableIn?.includes(String(this.form.values.state)));
  }

  get missing(): Field[] {
    const isEmpty = (field: Field) => {
      const value = this.form.values[field.name];
      return (
        field.type !== "boolean" &&
        (isToMany(field) ? (value as Line[] | undefined)?.length === 0 : (value ?? false) === false)
      );
    };
    return this.visible
      .filter(({ field, required }) => required && this.isEditable(field) && isEmpty(field))
      .map(({ field }) => field);
  }

  /** The values to save, as Odoo's own form would send them. */
  get toSave(): JsonObject {
    const isKept = (field: Field) => field.stored && !(field.readonly && field.computed) && !field.related;
    const values = this.form.toOdoo((field) => isKept(field) || field.name in this.#typed, true);
    return { ...this.#typed, ...values };
  }

  async answer(given: JsonObject): Promise<void> {
    const [{ values = {} } = {}] = await convertValues(this.form.model, [given]);
    for (const { field } of this.form.slots) {
      const commands = values[field.name];
      if (field.type === "one2many" && Array.isArray(commands)) values[field.name] = this.#ontoLines(field, commands);
    }
    this.#typed = values;
    await this.form.set(values);
    // Odoo would take a value for a field that the dialog hides, and then not use it.
    const hidden = Object.keys(given).filter(
      (name) => !this.visible.some(({ field }) => field === this.form.model.find(name)),
    );
    if (hidden.length > 0) {
      const fix = "Leave it out, make the choice that shows it, or act on one record at a time.";
      throw new Failure("invalid", `With these records and choices the wizard does not use ${hidden.join(", ")}.`, fix);
    }
  }

  /** The button that was asked for or, if none was, the one that a person would take for the way on. */
  choose(name: string | undefined): ViewButton | undefined {
    const { buttons } = this;
    if (name === undefined) {
      const primary = buttons.filter((button) => button.primary);
      const likely = primary.length > 0 ? primary : buttons;
      return likely.every((button) => button.name === likely[0]?.name) ? likely[0] : undefined;
    }
    const button = buttons.find((candidate) => isNamed(candidate, name));
    if (button) return button;
    throw new Failure("invalid", `The wizard has no button ${name} now.`, `Its buttons are: ${listButtons(buttons)}.`);
  }

  /** A wizard's lines have no ids yet. A given line means the one with the same relations or, naming none, at its place. */
  #ontoLines(field: Field, commands: unknown[][]): unknown[][] {
    const lines = (this.form.values[field.name] ?? []) as Line[];
    const relations =
      this.form.slots.find((slot) => slot.field === field)?.lines?.filter((slot) => slot.field.type === "many2one") ??
      [];
    const edits = commands.map((command, index) => {
      const [code, , values] = command;
      if (code !== 0 || !isObject(values) || lines.length === 0) return command;
      const keys = relations.map((slot) => slot.field.name).filter((name) => name in values);
      const matches =
        keys.length > 0
          ? lines.filter((line) => keys.every((name) => line.values[name] === values[name]))
          : commands.length === lines.length
            ? lines.slice(index, index + 1)
            : lines;
      const [line, another] = matches;
      if (another)
        throw new Failure(
          "invalid",
          `${field.name}[${index}] fits several of the wizard's lines.`,
          "Give every line, in order, with only the values to change.",
        );
      return line ? [1, line.id ?? line.ref, values] : command;
    });
    // A line that is not named keeps what Odoo proposed, which may be to return all of it.
    const amounts = edits.flatMap(([, , values]) =>
      isObject(values) ? Object.keys(values).filter((name) => /quantity|qty/.test(name)) : [],
    );
    const isNamedLine = (line: Line) => edits.some(([, key]) => key === (line.id ?? line.ref));
    if (lines.some((line) => !isNamedLine(line) && amounts.some((name) => line.values[name]))) {
      throw new Failure(
        "invalid",
        `${field.name} has other lines, with quantities that Odoo proposes.`,
        "Give every line, with 0 for those to leave out.",
      );
    }
    return edits;
  }
}

/** Odoo fills a wizard with values that its view does not show, computes others from them, and needs them back. */
function unseenFields({ fields }: Model): Pick<ViewField, "name" | "lines">[] {
  return fields.filter(
    ({ name, type, stored, computed }) =>
      stored && !computed && type !== "one2many" && !/^(create|write|message|activity)_/.test(name),
  );
}

async function slotsOf(model: Model, fields: Pick<ViewField, "name" | "lines">[]): Promise<Slot[]> {
  const slots = new Map<string, Slot>();
  for (const { name, lines } of fields) {
    const field = model.find(name);
    if (!field || name === "id" || field.type === "binary" || slots.get(name)?.lines || (await model.withholds(field)))
      continue;
    const hasLines = field.type === "one2many" && model.odoo.mayRead(field.relation ?? "");
    const related = hasLines ? await model.related(field) : undefined;
    const below =
      related &&
      [...(lines ?? []), ...unseenFields(related)].filter(
        (line) => line.name !== field.inverse && related.find(line.name)?.type !== "one2many",
      );
    slots.set(name, { field, lines: related && below && (await slotsOf(related, below)) });
  }
  return [...slots.values()];
}
