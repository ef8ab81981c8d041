import { DAY_MS } from "../../clock.ts";
import { Failure } from "../../failure.ts";
import type { Field } from "../../odoo/schema.ts";
import type { Row } from "../../odoo/session.ts";
import { digest } from "../../secrets.ts";
import type { Lasting } from "../../store/lasting.ts";
import { rowsLike, rowsWith } from "../by-field.ts";
import type { Model } from "../model.ts";
import { liveFirst } from "../resolve.ts";
import { asTyped, rowsSpelled } from "./typography.ts";

/** Numbers that Odoo groups in its own way, whatever the spaces and dots that were typed. */
const REGROUPED = ["vat", "acc_number", "account_number", "phone", "mobile"];
/** Fewer characters are no such number, and would be found in too many. */
const MIN_REGROUPED = 6;
/** Long enough for a file that is imported once a year. */
const KEPT_MS = 400 * DAY_MS;

/** A record that an import made, and a digest of what Odoo stored as its key. */
type Made = [id: number, stored: string];

export function emptyKey(): Failure {
  return new Failure("invalid", "The key is empty.", "Fill it in, or import this row without key.");
}

/** What two spellings of one key have in common. */
export function keyForm({ name }: Field, key: unknown): string {
  const text = asTyped(String(key)).toLowerCase();
  // Odoo puts http:// before a website that has no scheme.
  if (name === "website") return text.replace(/^http:\/\//, "");
  const bare = text.replace(/[^\p{L}\p{N}]/gu, "");
  return REGROUPED.includes(name) && bare.length >= MIN_REGROUPED ? bare : text;
}

/**
 * Finds records by a key column. Any module may rewrite a value on saving, and Odoo cannot be asked what it would make
 * of one, so the record that such a key made is remembered.
 */
export class Keys {
  readonly #model: Model;
  readonly #field: Field;
  readonly #lasting: Lasting;
  readonly #prefix: string;

  constructor(model: Model, field: Field, lasting: Lasting) {
    this.#model = model;
    this.#field = field;
    this.#lasting = lasting;
    this.#prefix = `import/${model.odooName}/${field.name}/`;
  }

  /** Gives the ids of each key's records. */
  async match(keys: unknown[]): Promise<Map<unknown, number[]>> {
    const found = new Map<unknown, number[]>();
    for (const search of [this.#bySpelling, this.#byMemory, this.#byCharacters]) {
      const open = keys.filter((key) => !found.has(key));
      const rowsOf = await search.call(this, open);
      for (const key of open) {
        const rows = liveFirst(rowsOf(key));
        if (rows[0]?.active === false) {
          const note = "Some keys belong to archived records. They stay archived unless a column sets active.";
          this.#model.odoo.notes.add(note);
        }
        if (rows.length > 0)
          found.set(
            key,
            rows.map(({ id }) => id),
          );
      }
    }
    return found;
  }

  /** `row` is the new record, as Odoo saved it. */
  remember(key: unknown, row: Row): void {
    if (keyForm(this.#field, key) === keyForm(this.#field, row[this.#field.name])) return;
    // Another company's user may have made a record from the same key.
    this.#keep(key, [...this.#made(key), [row.id, this.#stored(row)]]);
  }

  async #bySpelling(keys: unknown[]) {
    const { name } = this.#field;
    const spellings = name === "website" ? keys.flatMap((key) => [key, `http://${key}`]) : keys;
    return this.#byForm(await rowsSpelled(this.#model, name, spellings));
  }

  /** A record whose key has been changed since is no longer the file's. */
  async #byMemory(keys: unknown[]) {
    const made = new Map(this.#lasting.get(this.#prefix) ? keys.map((key) => [key, this.#made(key)]) : []);
    const ids = [...made.values()].flat().map(([id]) => id);
    const rows = await rowsWith(this.#model, "id", ids, { also: [this.#field.name] });
    const byId = new Map(rows.map((row) => [row.id, row]));
    return (key: unknown) => {
      const own = (made.get(key) ?? []).flatMap(([id, stored]) => {
        const row = byId.get(id);
        return row && this.#stored(row) === stored ? [row] : [];
      });
      if (own.length > 0) this.#keep(key, made.get(key) ?? []);
      return own;
    };
  }

  async #byCharacters(keys: unknown[]) {
    const forms = REGROUPED.includes(this.#field.name) ? keys.map((key) => keyForm(this.#field, key)) : [];
    const patterns = forms
      .filter((form) => form.length >= MIN_REGROUPED && /^[\p{L}\p{N}]+$/u.test(form))
      .map((form) => `%${[...form].join("%")}%`);
    return this.#byForm(await rowsLike(this.#model, this.#field.name, patterns));
  }

  #byForm(rows: Row[]): (key: unknown) => Row[] {
    const byForm = Map.groupBy(rows, (row) => keyForm(this.#field, row[this.#field.name]));
    return (key) => byForm.get(keyForm(this.#field, key)) ?? [];
  }

  #made(key: unknown): Made[] {
    return this.#lasting.get<Made[]>(this.#prefix + digest(keyForm(this.#field, key))) ?? [];
  }

  #keep(key: unknown, made: Made[]): void {
    this.#lasting.set(this.#prefix + digest(keyForm(this.#field, key)), made, KEPT_MS);
    this.#lasting.set(this.#prefix, true, KEPT_MS);
  }

  #stored(row: Row): string {
    return digest(String(row[this.#field.name]));
  }
}
