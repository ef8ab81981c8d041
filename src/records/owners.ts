import { type Equivalent, equivalentOf } from "../odoo/compat/equivalents.ts";
import { type Domain, NOTHING } from "../odoo/domain/tree.ts";
import type { Named, Row } from "../odoo/session.ts";
import type { Model } from "./model.ts";
import { type Reference, resolve } from "./resolve.ts";

/** A relation that an old version does not store, worked out from a tree: a location's warehouse. */
export type Owner = NonNullable<Equivalent["owner"]>;

export function ownerOf(model: Model, name: string): Owner | undefined {
  return model.find(name) ? undefined : equivalentOf(model.odoo.version, model.name, name)?.owner;
}

/** Each owner by the id of its root. */
async function rootsOf({ odoo }: Model, { model, root }: Owner): Promise<Map<number, Named>> {
  const args = [[], [root, "display_name"]];
  const rows = await (await odoo.open(model)).read<Row[]>("search_read", { args, context: { active_test: false } });
  return new Map(rows.map((row) => [(row[root] as Named)[0], [row.id, String(row.display_name)]]));
}

/** The records that one of these owns. `false` stands for having no owner. */
export async function ownedBy(model: Model, owner: Owner, references: (Reference | false)[]): Promise<Domain> {
  const named = references.filter((reference) => reference !== false);
  const wanted = new Map(await resolve(await model.odoo.open(owner.model), named));
  const roots = [...(await rootsOf(model, owner))];
  const below = (some: typeof roots): Domain =>
    some.length > 0
      ? { type: "condition", path: owner.via, operator: "child_of", value: some.map(([root]) => root) }
      : NOTHING;
  const owned = below(roots.filter(([, [id]]) => wanted.has(id)));
  return references.includes(false) ? { type: "or", parts: [owned, { type: "not", part: below(roots) }] } : owned;
}

/** The owner of each of the tree's records, or false. */
export async function ownersOf(model: Model, owner: Owner, nodes: unknown[]): Promise<(Named | false)[]> {
  const tree = await model.related(await model.field(owner.via));
  const ids = nodes.map((node) => (node ? (node as Named)[0] : 0));
  await tree.field("parent_path");
  const rows = await tree.read<Row[]>("read", { ids: [...new Set(ids)].filter(Boolean), args: [["parent_path"]] });
  const paths = new Map(rows.map((row) => [row.id, String(row.parent_path).split("/").map(Number)]));
  const roots = await rootsOf(model, owner);
  return ids.map((id) => roots.get(paths.get(id)?.findLast((above) => roots.has(above)) ?? 0) ?? false);
}
