import { isObject, type JsonObject } from "../json.ts";
import { supports } from "../odoo/compat/features.ts";
import { fieldOf } from "../odoo/schema.ts";
import { type Alternatives, FIELD_EFFECTS, METHOD_EFFECTS, TASK_STAGE, type Test } from "../policy/effects.ts";
import type { Inspection } from "./inspection.ts";
import { type Target, UNKNOWN_VALUE } from "./target.ts";

export async function inspectFieldEffects(inspection: Inspection, model: string, name: string, value: unknown) {
  for (const { models, field, why, whenTarget } of FIELD_EFFECTS) {
    if (field !== name || (models && !models.includes(model)) || !value) continue;
    const { relation = "" } = await inspection.field(model, name);
    if (!whenTarget || (await mayPass(inspection, relation, value, whenTarget))) hold(inspection, model, "write", why);
  }
}

/** `records` is their ids, or the values of one that the plan has yet to create. */
export async function inspectMethodEffects(
  inspection: Inspection,
  model: string,
  method: string,
  records: number[] | JsonObject,
) {
  for (const { models, methods, why, when } of METHOD_EFFECTS) {
    if (!models.includes(model) || !methods.test(method)) continue;
    const applies = isObject(records)
      ? valuesMayPass(inspection, model, records, when)
      : anyPasses(inspection, model, records, when);
    if (await applies) hold(inspection, model, method, why);
  }
}

/** A stage's template is sent to the task's customer, so without one it reaches nobody. */
export async function inspectTaskStage(inspection: Inspection, target: Target, values: JsonObject): Promise<void> {
  const stage = values.stage_id ?? (await firstStage(inspection, values));
  const stagePasses = (tests: Alternatives) => mayPass(inspection, "project.task.type", stage, tests);
  if (!(await stagePasses(TASK_STAGE.hasTemplate))) return;
  const billableOnly = await passesOnOnlyIfBillable(inspection);
  const hasCustomer = [...TASK_STAGE.taskHasCustomer, ...TASK_STAGE.projectHasCustomer("project_id.", billableOnly)];
  const reachesSomeone =
    TASK_STAGE.recipientFields.some((name) => values[name]) ||
    (await stagePasses(TASK_STAGE.namesOwnRecipients)) ||
    (await mayPass(
      inspection,
      "project.project",
      values.project_id,
      TASK_STAGE.projectHasCustomer("", billableOnly),
    )) ||
    (await mayPass(inspection, target.model, values.parent_id, hasCustomer)) ||
    (await anyPasses(inspection, target.model, await target.ids(), hasCustomer));
  if (reachesSomeone) hold(inspection, target.model, "write", TASK_STAGE.why);
}

/**
 * A task takes its project's customer. From Odoo 17, Sales limits that to billable projects (`_compute_partner_id` in
 * sale_project), unless `default_partner_id` is in the context.
 */
async function passesOnOnlyIfBillable(inspection: Inspection): Promise<boolean> {
  return (
    supports(await inspection.session.version(), "customerOnlyIfBillable") &&
    !Object.hasOwn(inspection.defaults, "partner_id") &&
    hasPath(inspection, "project.project", ["allow_billable"])
  );
}

/** A task that is put in a project with no stage of its own enters the project's first stage. */
async function firstStage(inspection: Inspection, { project_id: project }: JsonObject): Promise<unknown> {
  if (typeof project !== "number") return project;
  const stages = await inspection.lookUp("project.task.type", [["project_ids", "in", [project]]], ["fold", "active"]);
  return stages.find((stage) => stage.active && !stage.fold)?.id;
}

/** It is judged as a call, so that a rule which allows writing a model does not also allow its messages. */
function hold(inspection: Inspection, model: string, method: string, effect: string): void {
  inspection.require({ model, operation: "call", method, effect });
}

/** Tests the record that a many2one is set to. One that is not given by id cannot be looked at, so it may pass. */
async function mayPass(inspection: Inspection, model: string, id: unknown, alternatives: Alternatives) {
  return typeof id === "number" ? anyPasses(inspection, model, [id], alternatives) : Boolean(id);
}

async function anyPasses(inspection: Inspection, model: string, ids: number[], alternatives: Alternatives) {
  if (ids.length === 0) return false;
  for (const tests of await possibleOn(inspection, model, alternatives)) {
    if (await inspection.exists(model, [["id", "in", ids], ...tests])) return true;
  }
  return false;
}

/** A value that is not given is Odoo's to choose, so it may pass. */
async function valuesMayPass(inspection: Inspection, model: string, values: JsonObject, alternatives: Alternatives) {
  const passes = async ([path, operator, expected]: Test) => {
    const [name = "", ...rest] = path.split(".");
    const value = Object.hasOwn(values, name) ? values[name] || false : UNKNOWN_VALUE;
    if (value === UNKNOWN_VALUE) return true;
    if (rest.length === 0) return (value === expected) === (operator === "=");
    const { relation = "" } = await inspection.field(model, name);
    const ids = linkedIds(value);
    return !ids || anyPasses(inspection, relation, ids, [[[rest.join("."), operator, expected]]]);
  };
  for (const tests of await possibleOn(inspection, model, alternatives)) {
    if ((await Promise.all(tests.map(passes))).every(Boolean)) return true;
  }
  return false;
}

/** The ids in a many2one, an id list or a list of commands. Nothing if a command makes a record. */
function linkedIds(value: unknown): number[] | undefined {
  const items = [value || []].flat();
  if (items.some((item) => Array.isArray(item) && item[0] === 0)) return undefined;
  return items.flatMap((item) => (Array.isArray(item) ? (item[0] === 6 ? item[2] : item[1]) || [] : item));
}

/** The alternatives whose fields this Odoo has. */
async function possibleOn(inspection: Inspection, model: string, alternatives: Alternatives): Promise<Alternatives> {
  const possible: Alternatives = [];
  for (const tests of alternatives) {
    const found = await Promise.all(tests.map(([path]) => hasPath(inspection, model, path.split("."))));
    if (found.every(Boolean)) possible.push(tests);
  }
  return possible;
}

async function hasPath(inspection: Inspection, model: string, [name = "", ...rest]: string[]): Promise<boolean> {
  const field = fieldOf(await inspection.schema(model), name);
  if (!field || rest.length === 0) return Boolean(field);
  return Boolean(field.relation) && hasPath(inspection, field.relation ?? "", rest);
}
