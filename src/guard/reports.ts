import { everyFieldName } from "../odoo/compat/names.ts";
import type { Schema } from "../odoo/schema.ts";
import { DELEGATIONS } from "../policy/relations.ts";
import { refuse } from "../policy/verdict.ts";
import { withheldByDocument } from "../policy/withheld.ts";
import type { Inspection } from "./inspection.ts";

/** What every record links to, and no report prints. */
const BOOKKEEPING = /^(create_uid|write_uid|(website_)?message_\w+|(my_)?activity_\w+|rating_ids)$/;

/**
 * Odoo renders a PDF whole, and only its administrators may read a report's template. So a report counts as printing
 * every field of its record, of the record's lines, of what either links to, and of the company in its letterhead.
 */
export async function inspectReport(inspection: Inspection, model: string): Promise<void> {
  const { policy } = inspection;
  if (policy.fields.withhold.length === 0) return;
  const links = ({ fields }: Schema) =>
    Object.values(fields).filter(({ name, relation }) => relation && !BOOKKEEPING.test(name));
  const own = links(await inspection.schema(model));
  const reached = new Set([model, "res.company", "res.partner", ...own.map(({ relation = "" }) => relation)]);
  for (const { type, relation = "" } of own) {
    if (type !== "one2many") continue;
    for (const link of links(await inspection.schema(relation)))
      if (link.type !== "one2many") reached.add(link.relation ?? "");
  }
  for (const name of reached) if (DELEGATIONS[name]) reached.add(DELEGATIONS[name].parent);

  for (const owner of reached) {
    const entries = withheldByDocument(policy, owner);
    if (entries.length === 0) continue;
    const names = Object.keys((await inspection.schema(owner)).fields);
    const entry = entries.find(({ field }) => names.some((name) => everyFieldName(owner, name).includes(field)))?.entry;
    if (!entry) continue;
    const why = `A PDF of ${model} could show ${entry}, which this team's policy withholds.`;
    inspection.stop(refuse("fields.withhold", why, "Print it in Odoo itself, or use odoo_export."));
  }
}
