import { failedWith } from "../failure.ts";
import { type Field, isToMany } from "../odoo/schema.ts";
import type { Hop, Model, Path } from "./model.ts";

/** The fields to read, by Odoo's names, as a tree that follows relations. */
export type Selection = Map<string, Branch>;
export type Branch = { field: Field; below?: { model: Model; selection: Selection }; limit?: number };

/** A path under the name that the caller used for it. */
export type Column = {
  name: string;
  hops: Hop[] /** How many records to read behind the first hop. */;
  limit?: number;
};

/** Resolves what the caller asked to see. What cannot be shown is left out and said. */
export async function chooseColumns(model: Model, names: string[]): Promise<Column[]> {
  const { guard, notes } = model.odoo;
  const columns: Column[] = [];
  for (const name of new Set(names.map((text) => text.trim()))) {
    const path = await model.path(name).catch((error: unknown) => {
      if (!failedWith(error, "invalid") || error.details.missing !== "on_this_version") throw error;
      notes.add(`${error.message} ${error.fix}`);
    });
    if (!path) continue;
    if (await isWithheld(path)) guard.withheld.add(name);
    else if (path.field.type === "binary") notes.add(`${name} is a file, and files are never shown inline.`);
    else columns.push({ name, hops: path.hops });
  }
  return columns;
}

/** Columns that the caller did not ask for by name, and so are left out quietly where they cannot be shown. */
export async function showable(model: Model, fields: (Field | undefined)[], nested = false): Promise<Column[]> {
  const columns: Column[] = [];
  for (const field of new Set(fields)) {
    if (!field || field.type === "binary" || (await model.withholds(field, nested))) continue;
    columns.push({ name: model.nameOf(field), hops: [{ model, field }] });
  }
  return columns;
}

export async function isWithheld({ hops }: Pick<Path, "hops">): Promise<boolean> {
  for (const [index, { model, field }] of hops.entries()) if (await model.withholds(field, index > 0)) return true;
  return false;
}

export async function selectionOf(columns: Column[]): Promise<Selection> {
  const root: Selection = new Map();
  for (const { hops, limit } of columns) {
    let selection = root;
    for (const [index, { model, field }] of hops.entries()) {
      const branch = selection.get(field.name) ?? { field, limit: index === 0 ? limit : undefined };
      selection.set(field.name, branch);
      const isLast = index === hops.length - 1;
      const showsNames = field.type === "many2many" && model.odoo.mayRead(field.relation ?? "");
      if (isLast && !showsNames) break;
      branch.below ??= { model: await model.related(field), selection: new Map() };
      selection = branch.below.selection;
      const displayName = isLast && isToMany(field) ? branch.below.model.find("display_name") : undefined;
      if (displayName) selection.set(displayName.name, { field: displayName });
    }
  }
  return root;
}
