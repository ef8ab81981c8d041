import { Failure, failedWith } from "../failure.ts";
import { type JsonObject, quote } from "../json.ts";
import { equivalentOf } from "../odoo/compat/equivalents.ts";
import { supports } from "../odoo/compat/features.ts";
import {
  fieldCaveat,
  fieldFault,
  fieldNamesOn,
  fieldRemedy,
  modelRemedy,
  todaysFieldName,
} from "../odoo/compat/names.ts";
import type { OdooCall } from "../odoo/methods.ts";
import { type Field, fieldOf, type Schema } from "../odoo/schema.ts";
import type { Views } from "../odoo/views.ts";
import { didYouMean, nearest } from "./nearest.ts";
import type { Odoo } from "./odoo.ts";

const MAX_HOPS = 8;

export type Hop = { model: Model; field: Field };
/** A dotted path, resolved. */
export type Path = { hops: Hop[]; model: Model; field: Field; odooPath: string };

type CallParts = Pick<OdooCall, "ids" | "args" | "kwargs" | "context">;

export function splitPath(text: string): string[] {
  const names = text.trim().split(".");
  if (names.length <= MAX_HOPS) return names;
  throw new Failure("too_large", `A dotted path can have at most ${MAX_HOPS} parts.`, "Ask in two steps.");
}

export class Model {
  readonly odoo: Odoo;
  /** Today's name. */
  readonly name: string;
  #schema: Schema;

  constructor(odoo: Odoo, name: string, schema: Schema) {
    this.odoo = odoo;
    this.name = name;
    this.#schema = schema;
  }

  get odooName(): string {
    return this.#schema.model;
  }

  get fields(): Field[] {
    return Object.values(this.#schema.fields).filter(({ name }) => !fieldFault(this.odoo.version, this.name, name));
  }

  /** The records' company, where this call can reach those of several. */
  get companyField(): Field | undefined {
    const field = this.find("company_id");
    const spans = !this.odoo.company && this.odoo.user.companyIds.length > 1;
    return spans && field?.type === "many2one" && field.relation === "res.company" ? field : undefined;
  }

  /** The address of a record, with `{id}` to fill in. */
  get link(): string {
    const { facts, version } = this.odoo;
    if (!supports(version, "pathUrls")) return `${facts.url}/web#id={id}&model=${this.odooName}&view_type=form`;
    return `${facts.url}/odoo/${this.odooName.includes(".") ? "" : "m-"}${this.odooName}/{id}`;
  }

  linkTo(id: number): string {
    return this.link.replace("{id}", String(id));
  }

  nameOf(field: Field): string {
    return todaysFieldName(this.odoo.version, this.name, field.name);
  }

  find(name: string): Field | undefined {
    if (fieldFault(this.odoo.version, this.name, name)) return undefined;
    const names = fieldNamesOn(this.odoo.version, this.name, name);
    return names.map((odooName) => fieldOf(this.#schema, odooName)).find(Boolean);
  }

  /** Loads the schema again, at most once in a tool call, as Odoo may have changed since it was cached. */
  async refresh(): Promise<void> {
    this.#schema = await this.odoo.guard.schema(this.odooName, { fresh: true });
  }

  async field(name: string): Promise<Field> {
    const faulty = fieldFault(this.odoo.version, this.name, name);
    if (faulty) {
      const message = `On Odoo ${this.odoo.version.name}, ${name} of ${this.name} ${faulty.fault}, so it is not given.`;
      throw new Failure("invalid", message, faulty.instead, { missing: "on_this_version" });
    }
    const remedy = () => fieldRemedy(this.odoo.version, this.name, name);
    if (!this.find(name) && !remedy()) await this.refresh();
    const field = this.find(name);
    const caveat = field && fieldCaveat(this.name, field);
    if (caveat) this.odoo.notes.add(caveat);
    if (field) return field;
    const instead = remedy();
    if (instead) {
      const message = `${this.name} has no field ${name} on Odoo ${this.odoo.version.name}.`;
      throw new Failure("invalid", message, instead, { missing: "on_this_version" });
    }
    const names = nearest(
      name,
      this.fields.map((known) => [this.nameOf(known), known.label]),
    );
    const message = `${this.name} has no field ${quote(name)} that this user can see.`;
    throw new Failure("invalid", message, didYouMean(names, "odoo_describe lists the fields."));
  }

  /** Replaces a first name that this version lacks by the path that holds the same value. */
  expand([name = "", ...rest]: string[]): string[] {
    const { version, notes } = this.odoo;
    const { path = name, single } = (!this.find(name) && equivalentOf(version, this.name, name)) || {};
    if (single) notes.add(`On Odoo ${version.name}, ${name} is ${path}: one record, not a list.`);
    return [...path.split("."), ...rest];
  }

  async path(text: string): Promise<Path> {
    let [name = "", ...rest] = this.expand(splitPath(text));
    let hop: Hop = { model: this, field: await this.field(name) };
    const hops = [hop];
    while (rest.length > 0) {
      const model = await hop.model.related(hop.field);
      [name = "", ...rest] = model.expand(rest);
      hop = { model, field: await model.field(name) };
      hops.push(hop);
    }
    return { ...hop, hops, odooPath: hops.map(({ field }) => field.name).join(".") };
  }

  related(field: Field): Promise<Model> {
    if (field.relation) return this.odoo.open(field.relation);
    const name = this.nameOf(field);
    throw new Failure(
      "invalid",
      `${name} of ${this.name} is a ${field.type}, not a relation.`,
      `End the path at ${name}.`,
    );
  }

  /** `nested` says that this model was reached through a relation. */
  withholds(field: Field, nested = false): Promise<boolean> {
    return this.odoo.guard.withholds(this.odooName, field, nested);
  }

  views(options?: { fresh: boolean }): Promise<Views> {
    return this.odoo.guard.views(this.odooName, options);
  }

  call(method: string, parts: CallParts): OdooCall {
    const context: JsonObject = { ...this.odoo.context, ...parts.context };
    return { model: this.odooName, method, ...parts, context };
  }

  async read<T>(method: string, parts: CallParts): Promise<T> {
    try {
      return await this.odoo.guard.read(this.call(method, parts));
    } catch (error) {
      // Odoo answers some calls on employees from the directory by itself, and refuses the others.
      const hasDirectory = this.name === "hr.employee" && !modelRemedy(this.odoo.version, "hr.employee.public");
      if (!hasDirectory || !failedWith(error, "access")) throw error;
      const fix = `${error.fix} Or ask hr.employee.public, the staff directory, which needs no HR rights.`;
      throw new Failure("access", error.message, fix, error.details);
    }
  }
}
