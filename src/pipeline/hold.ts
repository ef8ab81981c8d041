import { Failure } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import { kindOf, legendOf } from "../records/legend.ts";
import type { Plan } from "../records/plan.ts";
import { Changes, type NewChange } from "../store/changes.ts";
import type { Call } from "./call.ts";
import { heldResult } from "./history.ts";
import type { Prepared } from "./steps.ts";
import { SECOND_PERSON, tellAdmins } from "./tell-admins.ts";

const MAX_PENDING_PER_USER = 50;

export function describeChange(
  { grant, tool }: Call,
  plan: Plan,
  status: NewChange["status"],
  fingerprint: string | null,
): NewChange {
  const { model, ids } = plan.subject ?? {
    model: plan.calls[0]?.model ?? "",
    ids: plan.calls.flatMap((step) => step.ids ?? []),
  };
  return { status, grant, tool: tool.name, model, ids: [...new Set(ids)], summary: plan.summary, fingerprint };
}

/** Stores a plan, whole, for a person to decide on. */
export async function hold(
  call: Call,
  { plan, holds, memo, connection }: Prepared,
  fingerprint: string | null,
): Promise<JsonObject> {
  const { team, grant, entry } = call;
  if (team.changes.open("pending").filter(({ uid }) => uid === grant.uid).length >= MAX_PENDING_PER_USER) {
    const message = `This user already has ${MAX_PENDING_PER_USER} approvals waiting, which is the limit.`;
    throw new Failure("too_large", message, "Have them decided first: odoo_changes lists them.");
  }
  const id = Changes.newId();
  const pending = describeChange(call, plan, "pending", fingerprint);
  const needsSecond = connection.guard.policy.approval.second_person;
  await team.held.put(id, {
    args: call.given,
    memo,
    plan: { ...plan, memo: undefined },
    kind: await kindOf(connection.odoo, plan),
    legend: await legendOf(connection.odoo, plan),
    holds: needsSecond ? [...holds, SECOND_PERSON] : holds,
  });
  const change = team.changes.add(id, pending);
  call.logCalls(plan, plan.calls);
  Object.assign(entry, {
    status: "held",
    verdict: "approve",
    layer: "B",
    rule: holds[0]?.rule,
    change_id: id,
    ids: pending.ids,
  });
  if (needsSecond) connection.odoo.notes.add(await tellAdmins(call, connection, id));
  return call.annotate(connection, { ...heldResult(call, change), why: holds.map(({ why }) => why) });
}

export function changedSinceAsked(): Failure {
  const message = "Something that this page showed has changed in Odoo since it was asked for.";
  return new Failure("invalid", message, "Ask again, to see today's values.");
}
