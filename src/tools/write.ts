import { fitting } from "../records/budget.ts";
import type { Model } from "../records/model.ts";
import { listNames } from "../records/plan.ts";
import { asObject } from "../records/present.ts";
import { readRows } from "../records/reader.ts";
import { resolve } from "../records/resolve.ts";
import { selectionOf, showable } from "../records/selection.ts";
import { convertValues } from "../records/values.ts";
import { change, dryRun, modelName, recordRefs, values } from "./parameters.ts";
import { defineTool } from "./tool.ts";

export const write = defineTool({
  name: "odoo_write",
  title: "Change records",
  description:
    "Set the same values on one or more records; null clears a field. Values are as in odoo_create. A list of ids " +
    'or names replaces a list field, {"add":[…],"remove":[…]} edits it, and line objects are added, or changed if ' +
    "they have an id. Returns old and new values. To archive, set active to false.",
  input: {
    model: modelName,
    ids: recordRefs,
    values: values.refine((given) => Object.keys(given).length > 0, "must set at least one field"),
    dry_run: dryRun,
    ...change,
  },
  destructive: true,
  access: ({ model }) => [{ model, operation: "write" }],
  async plan(args, { odoo }) {
    const model = await odoo.model(args.model);
    const records = await resolve(model, args.ids);
    const ids = records.map(([id]) => id);
    const before = await readValues(model, ids, [...Object.keys(args.values), "state", "company_id"]);
    const [converted] = await convertValues(model, [args.values], before.rows);
    const { values = {}, shown = [] } = converted ?? {};
    return {
      summary: `Change ${shown.map(({ label }) => label).join(", ")} of ${listNames(model.name, records)}`,
      records: records.map(([id, name]) => ({
        id,
        name,
        link: model.linkTo(id),
        values: shown.map((value) => ({ ...value, old: before.byId.get(id)?.[value.field] ?? null })),
      })),
      calls: [model.call("write", { ids, args: [values] })],
    };
  },
  async report(args, { plan }, { odoo }) {
    const model = await odoo.model(args.model);
    const ids = plan.records.flatMap(({ id }) => id ?? []);
    const after = await readValues(model, ids, Object.keys(args.values));
    const changes = fitting(plan.records, ({ id = 0, name, values }) => ({
      id,
      name,
      old: Object.fromEntries(values.map((value) => [value.field, value.old])),
      new: after.byId.get(id),
    }));
    if (changes.length < ids.length)
      odoo.notes.add(`All ${ids.length} were changed; the first ${changes.length} are listed.`);
    return { changes, link: model.link };
  },
});

async function readValues(model: Model, ids: number[], names: string[]) {
  // A field that was added in Odoo a moment ago has an old value too.
  if (names.some((name) => !["state", "company_id"].includes(name) && !model.find(name))) await model.refresh();
  const columns = await showable(
    model,
    names.map((name) => model.find(name)),
  );
  const rows = await readRows(model, await selectionOf(columns), ids);
  return { rows, byId: new Map(rows.map((row) => [row.id, asObject(row, columns)])) };
}
