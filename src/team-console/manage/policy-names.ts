import * as z from "zod";
import { Failure, failedWith } from "../../failure.ts";
import { everyFieldName, everyModelName } from "../../odoo/compat/names.ts";
import { Facts } from "../../odoo/facts.ts";
import type { OdooSession } from "../../odoo/session.ts";
import type { Policy } from "../../policy/document.ts";
import { fieldIn, modelIn } from "../../policy/withheld.ts";
import { nearest } from "../../records/nearest.ts";
import type { AdminVisit } from "../visit.tsx";

/** A misspelt name would protect nothing. Names in force stay, as their app may have been uninstalled. */
export async function requireRealNames({ team, viewer }: AdminVisit, policy: Policy): Promise<void> {
  const inForce = team.policyFor();
  const session = team.session(viewer, Date.now() + team.timeoutMs);
  for (const model of Object.keys(policy.models)) {
    if (model.endsWith("*") || Object.hasOwn(inForce.models, model)) continue;
    await requireModel(session, model, z.core.toDotPath(["policy", "models", model]));
  }
  for (const [index, entry] of policy.fields.withhold.entries()) {
    const [model, field] = [modelIn(entry), fieldIn(entry)];
    if (model.endsWith("*") || inForce.fields.withhold.includes(entry)) continue;
    const place = z.core.toDotPath(["policy", "fields", "withhold", index]);
    const fields = await requireModel(session, model, place);
    if (!fields || everyFieldName(model, field).some((name) => fields.some(([own]) => own === name))) continue;
    throw new Failure(
      "invalid",
      `Odoo shows you no field ${field} of ${model}, so this might withhold nothing.${guess(field, fields)}`,
      `Correct the name. If the field is hidden from you, or yet to be added, write *.${field}`,
      { place },
    );
  }
}

type NameAndLabel = [name: string, label: string];

/**
 * Gives the model's fields, unless this user may not see it. Odoo's list of models leaves out wizards and what the user
 * cannot read, so the model itself is asked.
 */
async function requireModel(session: OdooSession, name: string, place: string): Promise<NameAndLabel[] | undefined> {
  for (const model of everyModelName(name)) {
    try {
      const { fields } = await session.schema(model, "en_US", { fresh: true });
      return Object.values(fields).map((field) => [field.name, field.label]);
    } catch (error) {
      if (failedWith(error, "access")) return undefined;
      if (!failedWith(error, "invalid") || error.details.missing !== "model") throw error;
    }
  }
  const models = ((await new Facts(session).models()) ?? []).map(({ model, label }): NameAndLabel => [model, label]);
  throw new Failure(
    "invalid",
    `This Odoo has no model ${name}, so the rule would do nothing.${guess(name, models)}`,
    "Correct the name. For an app that is not installed yet, use a pattern such as hr.*",
    { place },
  );
}

function guess(name: string, candidates: NameAndLabel[]): string {
  const near = nearest(name, candidates).slice(0, 3);
  return near.length > 0 ? ` Is it ${near.join(" or ")}?` : "";
}
