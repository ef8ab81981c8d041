import { isObject, type JsonObject } from "../../json.ts";
import { supports } from "../../odoo/compat/features.ts";
import { type Field, isToMany } from "../../odoo/schema.ts";
import type { Row } from "../../odoo/session.ts";
import type { Model } from "../model.ts";
import { isSame } from "../same.ts";
import { applyCommands, type Line } from "./lines.ts";

/** A field that the form carries, with the fields of its lines if it is a one2many. */
export type Slot = { field: Field; lines?: Slot[] };

export type FormOptions = {
  /** The record being edited. Without it, a new one. */
  id?: number;
  /** A context that Odoo itself gave. */
  context?: JsonObject;
  /** For a line: its link to the parent, and the parent's values. */
  parent?: JsonObject;
};

type Reply = { value?: JsonObject; warning?: { title?: string; message?: string } };

/** Odoo's answers, by the whole call. `onchange` stores nothing, so they hold until something is saved. */
export type Replies = Map<string, Reply | null>;

/** A record in Odoo's form, before it is saved. Odoo fills in the rest through `onchange`, as it does for a person. */
export class Form {
  readonly model: Model;
  readonly slots: Slot[];
  readonly options: FormOptions;
  /** As Odoo stores them, except that an x2many is a list of lines. */
  values: JsonObject = {};
  readonly #replies: Replies;

  constructor(model: Model, slots: Slot[], options: FormOptions = {}, replies: Replies = new Map()) {
    this.#replies = replies;
    this.model = model;
    this.slots = slots;
    this.options = options;
  }

  copy(): Form {
    return Object.assign(new Form(this.model, this.slots, this.options, this.#replies), { values: this.values });
  }

  /** Loads the record, or the defaults of a new one. */
  async open(): Promise<this> {
    const { model, slots, options } = this;
    const names = slots.flatMap(({ field }) => (field.type === "binary" ? [] : field.name));
    if (options.id) {
      const [row] = await model.read<Row[]>("read", { ids: [options.id], args: [names] });
      this.values = merged(slots, {}, row);
    } else if (supports(model.odoo.version, "onchangeDefaults")) await this.#onchange([]);
    else {
      const defaults = await model.odoo.guard.preview({
        ...model.call("default_get", { args: [names] }),
        trustedContext: options.context,
      });
      this.values = merged(
        slots,
        Object.fromEntries(slots.map(({ field }) => [field.name, isToMany(field) ? [] : false])),
        defaults,
      );
      await this.#onchange(names);
    }
    return this;
  }

  /** Types values in, in the form's order. Where Odoo's answer overwrites one, the caller's stands. */
  async set(given: JsonObject): Promise<void> {
    const wanted = merged(this.slots, this.values, given);
    let names = this.slots.map(({ field }) => field.name).filter((name) => name in given);
    const typed = Object.fromEntries(names.map((name) => [name, wanted[name]]));
    for (let round = 0; round < 2 && names.length > 0; round += 1) {
      this.values = { ...this.values, ...typed };
      await this.#onchange(names);
      names = names.filter((name) => !isSame(this.values[name], typed[name]));
    }
    this.values = { ...this.values, ...typed };
  }

  /** Like `set`, for values that are already complete: only what Odoo computes from them is of interest. */
  async preview(given: JsonObject): Promise<void> {
    const typed = merged(this.slots, this.values, given);
    const isList = ({ field }: Slot) => field.type === "one2many" && field.name in given;
    const lists = this.slots.filter(isList).map(({ field }) => field.name);
    await this.set(Object.fromEntries(Object.entries(given).filter(([name]) => !lists.includes(name))));
    if (lists.length === 0) return;
    this.values = { ...this.values, ...Object.fromEntries(lists.map((name) => [name, typed[name]])) };
    await this.#onchange(lists);
  }

  /** Sets off one field's rules, with values that Odoo gets exactly as `write` would. */
  trigger(name: string, written: JsonObject): Promise<void> {
    return this.#onchange([name], written);
  }

  /** The values as `create`, `write` and `onchange` take them. */
  toOdoo(keep: (field: Field) => boolean = () => true, forSaving = false): JsonObject {
    return serialize(this.slots, this.values, keep, forSaving);
  }

  /** The values as a view's expressions see them. */
  toRecord(): JsonObject {
    const plain = ({ field }: Slot) => {
      const value = this.values[field.name];
      return [
        field.name,
        isToMany(field) ? ((value ?? []) as Line[]).map(({ id, ref }) => id ?? ref) : (value ?? false),
      ];
    };
    const { context = {}, id = false } = this.options;
    return { ...Object.fromEntries(this.slots.map(plain)), id, context, uid: this.model.odoo.user.id };
  }

  async #onchange(names: string[], written: JsonObject = {}): Promise<void> {
    const { model, slots, options } = this;
    const { version, guard, notes } = model.odoo;
    const parent = Object.keys(options.parent ?? {});
    const spec = supports(version, "nestedReads")
      ? specificationOf(slots)
      : Object.fromEntries([...pathsOf(slots), ...parent].map((path) => [path, "1"]));
    const args = [{ ...this.toOdoo(), ...written, ...options.parent }, names, spec];
    const ids = options.id ? [options.id] : [];
    const call = { ...model.call("onchange", { ids, args }), trustedContext: options.context };
    const key = JSON.stringify(call);
    if (!this.#replies.has(key)) this.#replies.set(key, await guard.preview<Reply | null>(call));
    const { value, warning } = this.#replies.get(key) ?? {};
    if (warning?.message) notes.add(`Odoo warns: ${warning.message.trim().slice(0, 300)}`);
    this.values = merged(slots, this.values, value);
  }
}

function merged(slots: Slot[], current: JsonObject, incoming: unknown): JsonObject {
  const values = { ...current };
  for (const { field, lines = [] } of slots) {
    if (!isObject(incoming) || !(field.name in incoming)) continue;
    const value = incoming[field.name];
    if (isToMany(field))
      values[field.name] = applyCommands((values[field.name] ?? []) as Line[], value, (line) =>
        merged(lines, {}, line),
      );
    else if (field.type === "many2one")
      values[field.name] = (Array.isArray(value) ? value[0] : isObject(value) ? value.id : value) || false;
    else values[field.name] = value ?? false;
  }
  return values;
}

function serialize(slots: Slot[], values: JsonObject, keep: (field: Field) => boolean, forSaving: boolean): JsonObject {
  const entries = slots
    .filter(({ field }) => field.name in values && keep(field))
    .map(({ field, lines: below = [] }) => {
      if (!isToMany(field)) return [field.name, values[field.name]];
      const lines = values[field.name] as Line[];
      if (field.type === "many2many" && lines.every(({ id }) => id))
        return [field.name, [[6, 0, lines.map(({ id }) => id)]]];
      const commandOf = ({ id, ref, values: own }: Line) => {
        const sent = serialize(below, own, keep, forSaving);
        if (!id) return [0, forSaving ? 0 : ref, sent];
        return Object.keys(sent).length > 0 ? [1, id, sent] : [4, id, 0];
      };
      return [field.name, lines.map(commandOf)];
    });
  return Object.fromEntries(entries);
}

function specificationOf(slots: Slot[]): JsonObject {
  return Object.fromEntries(
    slots.map(({ field, lines }) => [field.name, lines ? { fields: specificationOf(lines) } : {}]),
  );
}

function pathsOf(slots: Slot[]): string[] {
  return slots.flatMap(({ field, lines = [] }) => [
    field.name,
    ...pathsOf(lines).map((path) => `${field.name}.${path}`),
  ]);
}
