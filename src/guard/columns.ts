import { unverifiable } from "../policy/verdict.ts";
import { inspectValues } from "./changes.ts";
import type { Inspection } from "./inspection.ts";
import { enter, inspectPath } from "./paths.ts";
import { fresh, UNKNOWN_VALUE } from "./target.ts";

/** Odoo's own spellings: `partner_id/name`; `id` or `partner_id:id` for an external id; `.id` for a database id. */
function columnPath(column: unknown): string[] {
  return String(column)
    .replace(/([^/])\.id/g, "$1/.id")
    .replace(/([^/]):id/g, "$1/id")
    .split("/");
}

const asField = (name: string) => (name === ".id" ? "id" : name);

export async function inspectExport(inspection: Inspection, model: string, columns: unknown): Promise<void> {
  for (const path of [columns].flat().map(columnPath)) {
    if (path.includes("id")) {
      inspection.stop(unverifiable("an export of external ids, which Odoo creates as it goes", "Export .id instead."));
    }
    const field = await inspectPath(inspection, model, path.map(asField));
    if (field.type === "binary") inspection.stop(unverifiable(`the content of ${field.name}`));
    if (field.relation && field.type !== "many2one") enter(inspection, field);
  }
}

/** Odoo resolves an import's cells itself, so a check that needs a value or a record must refuse. */
export async function inspectImport(inspection: Inspection, model: string, columns: unknown): Promise<void> {
  const paths = [columns].flat().map((column) => columnPath(column).map(asField));
  if (paths.some((path) => path.length > 2 || (path.length === 2 && path[1] !== "id"))) {
    inspection.stop(unverifiable("an import into related records"));
  }
  const names = paths.map(([name = ""]) => name).filter((name) => name !== "id");
  const values = Object.fromEntries(names.map((name) => [name, UNKNOWN_VALUE]));
  await inspectValues(inspection, fresh(model), values);
  if (names.length === paths.length) return;
  const ids = () => inspection.stop(unverifiable("which records this import would change"));
  await inspectValues(inspection, { model, isNew: false, ids }, values);
}
