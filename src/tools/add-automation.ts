import * as z from "zod";
import { Failure } from "../failure.ts";
import { supports } from "../odoo/compat/features.ts";
import { toOdooDomain } from "../odoo/domain/tree.ts";
import { toPython } from "../odoo/to-python.ts";
import { checkCode } from "../records/code-check.ts";
import { checkDomain } from "../records/domain.ts";
import type { Model } from "../records/model.ts";
import { registryIdOf } from "../records/model-registry.ts";
import { toShown } from "../records/plan.ts";
import { change, domain, fieldNames, modelName } from "./parameters.ts";
import { defineTool } from "./tool.ts";

export const addAutomation = defineTool({
  name: "odoo_add_automation",
  title: "Add an automation",
  description:
    "Add a rule that runs Python code in Odoo when records are created, changed or deleted. The code has env and " +
    "records; it cannot import or assign attributes (use write).",
  input: {
    model: modelName,
    name: z.string().trim().min(1).max(200),
    trigger: z.enum(["on_create", "on_write", "on_create_or_write", "on_unlink"]),
    code: z.string().min(1).max(20_000),
    domain,
    fields: fieldNames.optional().describe("Only when one of these changes"),
    request_key: change.request_key,
  },
  destructive: false,
  customizes: true,
  access: ({ model }) => [{ model, operation: "schema" }],
  alsoReads: ["ir.model", "ir.model.fields"],
  follows: true,
  async plan({ model: modelText, name, trigger, code, domain: filter, fields }, { odoo }) {
    checkCode(code);
    const model = await odoo.model(modelText);
    const rulesName = supports(odoo.version, "baseAutomation") ? "base.automation" : "base.action.rule";
    odoo.guard.follow(rulesName);
    const rules = await odoo.find(rulesName);
    if (!rules)
      throw new Failure(
        "invalid",
        "This Odoo has no automation rules.",
        "An administrator must install the Automation Rules module.",
      );
    if (fields && !rules.find("trigger_field_ids"))
      throw new Failure(
        "invalid",
        `An automation on Odoo ${odoo.version.name} cannot watch fields.`,
        "Leave fields out, and narrow it with domain.",
      );
    const model_id = await registryIdOf(model);
    const conditions = toOdooDomain(await checkDomain(model, filter));
    const filter_domain = conditions.length > 0 && toPython(conditions);
    const action = { name, model_id, state: "code", code };
    // The rule and its code are saved by one call, so a refusal leaves neither behind.
    const actions = supports(odoo.version, "automationActions")
      ? { trigger, action_server_ids: [[0, 0, { ...action, usage: "base_automation" }]] }
      : supports(odoo.version, "baseAutomation")
        ? { trigger, ...action }
        : { kind: trigger, server_action_ids: [[0, 0, action]] };
    const values = {
      name,
      model_id,
      filter_domain,
      ...actions,
      ...(fields && { trigger_field_ids: [[6, 0, await fieldIds(model, fields)]] }),
    };
    const shown = toShown({ When: trigger, "Only if": filter_domain, "Only when these change": fields, Code: code });
    return {
      summary: `Add the automation ${name} to ${model.name}`,
      records: [{ name, values: shown }],
      calls: [rules.call("create", { args: [values] })],
    };
  },
  async report(_args, { plan, results: [created] }, { odoo }) {
    const rules = await odoo.open(plan.calls[0]?.model ?? "");
    return { link: rules.linkTo([created].flat()[0] as number) };
  },
});

async function fieldIds(model: Model, names: string[]): Promise<number[]> {
  const odooNames = [];
  for (const name of names) odooNames.push((await model.field(name)).name);
  const registry = await model.odoo.model("ir.model.fields");
  return registry.read("search", {
    args: [
      [
        ["model", "=", model.odooName],
        ["name", "in", odooNames],
      ],
    ],
  });
}
