import * as z from "zod";
import { Failure, failedWith } from "../../failure.ts";
import { everyModelName } from "../../odoo/compat/names.ts";
import { Facts } from "../../odoo/facts.ts";
import type { OdooSession } from "../../odoo/session.ts";
import type { Policy } from "../../policy/document.ts";
import { nearest } from "../../records/nearest.ts";
import type { AdminVisit } from "../visit.tsx";

/** A rule for a misspelt model would protect nothing. Rules in force stay, as their app may have been uninstalled. */
export async function requireRealModels({ team, viewer }: AdminVisit, policy: Policy): Promise<void> {
  const inForce = team.policyFor().models;
  const added = Object.keys(policy.models).filter((name) => !name.endsWith("*") && !Object.hasOwn(inForce, name));
  const session = team.session(viewer, Date.now() + team.timeoutMs);
  for (const name of added) {
    if (await exists(session, name)) continue;
    const models = (await new Facts(session).models()) ?? [];
    const near = nearest(
      name,
      models.map(({ model, label }) => [model, label]),
    );
    const guess = near.length > 0 ? ` Is it ${near.slice(0, 3).join(" or ")}?` : "";
    throw new Failure(
      "invalid",
      `This Odoo has no model ${name}, so the rule would do nothing.${guess}`,
      "Correct the name. For an app that is not installed yet, use a pattern such as hr.*",
      { place: z.core.toDotPath(["policy", "models", name]) },
    );
  }
}

/** Odoo's list of models leaves out wizards and what the user cannot read, so the model itself is asked. */
async function exists(session: OdooSession, name: string): Promise<boolean> {
  for (const model of everyModelName(name)) {
    try {
      await session.schema(model, "en_US");
      return true;
    } catch (error) {
      if (failedWith(error, "access")) return true;
      if (!failedWith(error, "invalid") || error.details.missing !== "model") throw error;
    }
  }
  return false;
}
