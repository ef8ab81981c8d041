import { fieldOf } from "../odoo/schema.ts";
import { FIELD_EFFECTS, METHOD_EFFECTS, type Test } from "../policy/effects.ts";
import type { Inspection } from "./inspection.ts";

export async function inspectFieldEffects(inspection: Inspection, model: string, name: string, value: unknown) {
  for (const { models, field, why, whenTarget } of FIELD_EFFECTS) {
    if (field !== name || (models && !models.includes(model)) || !value) continue;
    const { relation } = await inspection.field(model, name);
    // A target that is not given by id cannot be looked at, so it may have the effect.
    const applies =
      !whenTarget ||
      !relation ||
      typeof value !== "number" ||
      (await anyPasses(inspection, relation, [value], whenTarget));
    if (applies) inspection.require({ model, operation: "call", method: "write", effect: why });
  }
}

/** A record that does not exist yet cannot be looked at, so it may have the effect. */
export async function inspectMethodEffects(inspection: Inspection, model: string, method: string, ids?: number[]) {
  for (const { models, methods, why, when } of METHOD_EFFECTS) {
    if (models.includes(model) && methods.test(method) && (!ids || (await anyPasses(inspection, model, ids, when)))) {
      inspection.require({ model, operation: "call", method, effect: why });
    }
  }
}

/** A task that is put in a project with no stage of its own enters the project's first stage. */
export async function inspectFirstStage(inspection: Inspection, project: unknown): Promise<void> {
  if (typeof project !== "number") return;
  const stages = await inspection.lookUp("project.task.type", [["project_ids", "in", [project]]], ["fold", "active"]);
  const first = stages.find((stage) => stage.active && !stage.fold);
  if (first) await inspectFieldEffects(inspection, "project.task", "stage_id", first.id);
}

async function anyPasses(inspection: Inspection, model: string, ids: number[], alternatives: Test[][]) {
  for (const tests of alternatives) {
    const possible = await Promise.all(tests.map(([path]) => hasPath(inspection, model, path.split("."))));
    if (possible.every(Boolean) && (await inspection.exists(model, [["id", "in", ids], ...tests]))) return true;
  }
  return false;
}

async function hasPath(inspection: Inspection, model: string, [name = "", ...rest]: string[]): Promise<boolean> {
  const field = fieldOf(await inspection.schema(model), name);
  if (!field || rest.length === 0) return Boolean(field);
  return Boolean(field.relation) && hasPath(inspection, field.relation ?? "", rest);
}
