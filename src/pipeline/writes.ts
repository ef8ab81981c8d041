import { failedWith } from "../failure.ts";
import { canonicalJson, type JsonObject } from "../json.ts";
import { fitting, RESULT_BYTES } from "../records/budget.ts";
import { digest } from "../secrets.ts";
import { type Change, Changes } from "../store/changes.ts";
import type { JobTool, WritingTool } from "../tools/tool.ts";
import { carryOut } from "./apply.ts";
import type { Call } from "./call.ts";
import { heldResult, outcomeOf, runningResult } from "./history.ts";
import { describeChange, hold } from "./hold.ts";
import { startJob } from "./jobs.ts";
import { standingOf } from "./staleness.ts";
import { prepare } from "./steps.ts";

const REPLAY_NOTE =
  "This repeats a recent call, so nothing was sent again. To do it once more on purpose, pass a new request_key.";
const UNSURE_NOTE = "This is the first call's answer. The records may have changed since: read them to be sure.";

/** Previews, holds or applies a write tool's plan, and answers a repeat from the first outcome. */
export class Writes {
  readonly #underWay = new Map<string, Promise<JsonObject>>();
  #latest: string | undefined;

  async request(call: Call, tool: WritingTool | JobTool): Promise<JsonObject> {
    if (call.args.dry_run) return "step" in tool ? startJob(call) : call.inTurn(() => preview(call, tool));
    const fingerprint = digest(canonicalJson([call.grant.uid, tool.name, { ...call.args, dry_run: undefined }]));
    // Behind another write, a request must wait for its turn to know whether it still is a repeat.
    const earlier = "step" in tool || this.#latest === fingerprint ? this.#underWay.get(fingerprint) : undefined;
    const first = earlier && (await earlier);
    if (first && isRepeatable(first)) return replay(call, first);

    const outcome = "step" in tool ? jobOnce(call, fingerprint) : writeOnce(call, tool, fingerprint);
    this.#latest = fingerprint;
    this.#underWay.set(fingerprint, outcome);
    try {
      return await outcome;
    } finally {
      if (this.#underWay.get(fingerprint) === outcome) this.#underWay.delete(fingerprint);
    }
  }
}

/** A link to upload to takes one file, so each request gets its own. */
function isRepeatable(first: JsonObject): boolean {
  return !first.upload_url;
}

async function jobOnce(call: Call, fingerprint: string): Promise<JsonObject> {
  const job = call.team.jobs.running().find((own) => own.fingerprint === fingerprint);
  const change = recorded(call, fingerprint);
  const first = job ? runningResult(call, job) : change && resultOf(call, change);
  return first && isRepeatable(first)
    ? replay(call, first, change?.status === "done")
    : startJob(call, { fingerprint });
}

async function writeOnce(call: Call, tool: WritingTool, fingerprint: string): Promise<JsonObject> {
  try {
    return await call.inTurn(async () => {
      call.recheck();
      const change = recorded(call, fingerprint);
      const standing = change && (await standingOf(call, change, tool.effect?.(call.args)));
      const first = change && standing !== "gone" ? resultOf(call, change) : undefined;
      if (first && isRepeatable(first)) return replay(call, first, standing === "unsure");
      // Should this run fail, the earlier outcome must not answer in its place.
      if (change) call.team.changes.stopRepeating(change.id);
      return perform(call, tool, fingerprint);
    });
  } catch (error) {
    // It gave up waiting behind its own first request, and must not say that nothing was sent.
    const change = failedWith(error, "unavailable") ? recorded(call, fingerprint) : undefined;
    if (change?.status !== "running") throw error;
    return replay(call, resultOf(call, change));
  }
}

function recorded({ team }: Call, fingerprint: string): Change | undefined {
  const change = team.changes.repeatedBy(fingerprint);
  // An approval dies with the grant that asked for it, so asking again must make a new one.
  return change?.status === "pending" && !team.grants.get(change.grant_id) ? undefined : change;
}

function resultOf(call: Call, change: Change): JsonObject {
  if (change.status === "pending") return heldResult(call, change);
  return outcomeOf(call, change) ?? { status: "running", change_id: change.id };
}

function replay(call: Call, first: JsonObject, isUnsure = false): JsonObject {
  call.entry.change_id = (first.change_id ?? first.approval_id ?? first.job_id) as string | undefined;
  const own = isUnsure ? [REPLAY_NOTE, UNSURE_NOTE] : [REPLAY_NOTE];
  const notes = first.approval_id ? first.notes : [...new Set([...((first.notes ?? []) as string[]), ...own])];
  return { ...first, replayed: true, notes };
}

async function perform(call: Call, tool: WritingTool, fingerprint: string): Promise<JsonObject> {
  const prepared = await prepare(call, tool);
  if ("answer" in prepared) return prepared.answer;
  call.recheck();
  if (prepared.holds.length > 0) return hold(call, prepared, fingerprint);
  // The object lets no request out until this row is durable.
  const change = call.team.changes.add(Changes.newId(), describeChange(call, prepared.plan, "running", fingerprint));
  return carryOut(call, tool, prepared, change);
}

async function preview(call: Call, tool: WritingTool): Promise<JsonObject> {
  const prepared = await prepare(call, tool);
  if ("answer" in prepared) return prepared.answer;
  const { plan, holds, connection } = prepared;
  const records = fitting(
    plan.records,
    ({ id, name, values }) => {
      const side = (key: "old" | "new") => Object.fromEntries(values.map((value) => [value.field, value[key]]));
      return id ? { id, name, old: side("old"), new: side("new") } : { new: side("new") };
    },
    RESULT_BYTES / 2,
  );
  if (records.length < plan.records.length)
    connection.odoo.notes.add(`Only the first ${records.length} records are shown.`);
  const more = await tool.preview?.(call.args, plan, { odoo: connection.odoo });
  const needs_approval = holds.length > 0 ? holds.map(({ why }) => why) : undefined;
  return call.annotate(connection, { dry_run: true, summary: plan.summary, records, ...more, needs_approval });
}
