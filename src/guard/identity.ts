import { USER_LINKS } from "../policy/relations.ts";
import type { Inspection } from "./inspection.ts";
import type { Target } from "./target.ts";

const PARENTS = ["res.partner.parent_id", "res.partner.commercial_partner_id"];

/**
 * A user's email receives password resets, and a contact's parent decides what its portal user sees.
 * Changing either is a change to that user.
 */
export async function inspectIdentity(inspection: Inspection, target: Target, name: string, value: unknown) {
  const verdict = inspection.verdictOn({ model: "res.users", operation: "write" });
  if (verdict.verdict === "allow" || !(await changesUser(inspection, target, name, value))) return;
  const why = `Setting ${name} of this ${target.model} changes a user's identity, which is a security change.`;
  inspection.note({ ...verdict, rule: "identity", why });
}

async function changesUser(inspection: Inspection, target: Target, name: string, value: unknown): Promise<boolean> {
  const place = `${target.model}.${name}`;
  if (USER_LINKS.includes(place)) return Boolean(value) || !target.isNew;
  if (!["res.partner.email", "hr.employee.work_email", ...PARENTS].includes(place) || target.isNew) return false;
  const ids = await target.ids();
  if (ids.length === 0) return false;
  const differs = (path: string) => (typeof value === "string" ? [[path, "!=", value]] : []);
  if (name === "work_email") {
    return inspection.exists("hr.employee", [["id", "in", ids], ["user_id", "!=", false], ...differs(name)]);
  }
  if (PARENTS.includes(place)) return inspection.exists("res.users", [["partner_id", "child_of", ids]]);
  return inspection.exists("res.users", [["partner_id", "in", ids], ...differs("partner_id.email")]);
}
