import { Failure } from "../failure.ts";
import { canonicalJson, type JsonObject } from "../json.ts";
import { fitting } from "../records/budget.ts";
import { digest } from "../secrets.ts";
import { type Change, Changes, type NewChange } from "../store/changes.ts";
import type { WritingTool } from "../tools/tool.ts";
import { applyPlan, type Prepared, prepare } from "./apply.ts";
import type { Call } from "./call.ts";
import { heldResult } from "./history.ts";
import { tellAdmins } from "./tell-admins.ts";

const MAX_PENDING_PER_USER = 50;
const REPLAY_NOTE =
  "This repeats a recent call, so nothing was sent again. To do it once more on purpose, pass a new request_key.";

/** Previews, holds or applies a write tool's plan, and answers a repeat from the first outcome. */
export class Writes {
  readonly #underWay = new Map<string, Promise<JsonObject>>();

  async request(call: Call, tool: WritingTool): Promise<JsonObject> {
    if (call.args.dry_run) return call.inTurn(async () => preview(call, await prepare(call, tool)));
    const fingerprint = digest(canonicalJson([call.grant.uid, tool.name, { ...call.args, dry_run: undefined }]));
    const earlier = this.#underWay.get(fingerprint) ?? recorded(call, fingerprint);
    if (earlier) return replay(call, await earlier);

    const outcome = call.inTurn(() => perform(call, tool, fingerprint));
    this.#underWay.set(fingerprint, outcome);
    try {
      return await outcome;
    } finally {
      this.#underWay.delete(fingerprint);
    }
  }
}

function recorded(call: Call, fingerprint: string): JsonObject | undefined {
  const change = call.team.changes.repeatedBy(fingerprint);
  // An approval dies with the grant that asked for it, so asking again must make a new one.
  if (!change || (change.status === "pending" && !call.team.grants.get(change.grant_id))) return undefined;
  if (change.status === "pending") return heldResult(call, change);
  return change.outcome ? JSON.parse(change.outcome) : { status: "running", change_id: change.id };
}

function replay(call: Call, first: JsonObject): JsonObject {
  call.entry.change_id = (first.change_id ?? first.approval_id) as string | undefined;
  const notes = first.approval_id ? first.notes : [...((first.notes as string[] | undefined) ?? []), REPLAY_NOTE];
  return { ...first, replayed: true, notes };
}

async function perform(call: Call, tool: WritingTool, fingerprint: string): Promise<JsonObject> {
  const { team, grant } = call;
  const prepared = await prepare(call, tool);
  const { plan, cleared } = prepared;
  const ids = [...new Set(plan.calls.flatMap((step) => step.ids ?? []))];
  const change = { grant, tool: tool.name, model: plan.calls[0]?.model ?? "", ids, summary: plan.summary, fingerprint };
  call.recheck();
  if (cleared.holds.length > 0) return hold(call, prepared, { ...change, status: "pending" });
  // The object lets no request out until this row is durable.
  return applyPlan(call, tool, prepared, team.changes.add(Changes.newId(), { ...change, status: "running" }));
}

async function hold(call: Call, { plan, cleared, connection }: Prepared, pending: NewChange): Promise<JsonObject> {
  const { team, grant, entry } = call;
  if (team.changes.open("pending").filter(({ uid }) => uid === grant.uid).length >= MAX_PENDING_PER_USER) {
    const message = `This user already has ${MAX_PENDING_PER_USER} approvals waiting, which is the limit.`;
    throw new Failure("too_large", message, "Have them decided first: odoo_changes lists them.");
  }
  const id = Changes.newId();
  await team.held.put(id, { args: call.given, plan, holds: cleared.holds });
  const change: Change = team.changes.add(id, pending);
  Object.assign(entry, {
    status: "held",
    verdict: "approve",
    layer: "B",
    rule: cleared.holds[0]?.rule,
    change_id: id,
    ids: pending.ids,
  });
  if (connection.guard.policy.approval.second_person) connection.odoo.notes.add(await tellAdmins(call, connection, id));
  return call.annotate(connection, { ...heldResult(call, change), why: cleared.holds.map(({ why }) => why) });
}

function preview(call: Call, { plan, cleared, connection }: Prepared): JsonObject {
  const records = fitting(plan.records, ({ id, name, values }) => {
    const side = (key: "old" | "new") => Object.fromEntries(values.map((value) => [value.field, value[key]]));
    return id ? { id, name, old: side("old"), new: side("new") } : { new: side("new") };
  });
  if (records.length < plan.records.length)
    connection.odoo.notes.add(`Only the first ${records.length} records are shown.`);
  const needs_approval = cleared.holds.length > 0 ? cleared.holds.map(({ why }) => why) : undefined;
  return call.annotate(connection, { dry_run: true, summary: plan.summary, records, needs_approval });
}
