import type { Named } from "../odoo/session.ts";
import type { Model } from "../records/model.ts";
import type { ShownRecord } from "../records/plan.ts";
import { valueAt } from "../records/present.ts";
import { readRows } from "../records/reader.ts";
import { selectionOf, showable } from "../records/selection.ts";

const TELLING_FIELDS = [
  "state",
  "partner_id",
  "amount_total",
  "currency_id",
  "email",
  "phone",
  "street",
  "city",
  "default_code",
  "create_date",
  "write_date",
];

/** Records as their approver sees them: enough to recognize each, and to notice that it has been edited since. */
export async function tellingRecords(model: Model, records: Named[]): Promise<ShownRecord[]> {
  if (records.length === 0) return [];
  const columns = await showable(
    model,
    TELLING_FIELDS.map((name) => model.find(name)),
  );
  const ids = records.map(([id]) => id);
  const rows = new Map((await readRows(model, await selectionOf(columns), ids)).map((row) => [row.id, row]));
  return records.map(([id, name]) => ({
    id,
    name,
    link: model.linkTo(id),
    values: columns.map(({ name: field, hops }) => {
      const value = valueAt(rows.get(id) ?? { id }, hops);
      const choice = hops[0]?.field.choices?.find(([key]) => key === value);
      return { field, label: hops[0]?.field.label ?? field, old: choice?.[1] ?? value };
    }),
  }));
}
