import * as z from "zod";
import { Failure } from "../failure.ts";
import { registryIdOf } from "../records/model-registry.ts";
import { toShown } from "../records/plan.ts";
import { change, modelName } from "./parameters.ts";
import { defineTool } from "./tool.ts";

const TYPES = [
  "char",
  "text",
  "html",
  "integer",
  "float",
  "boolean",
  "date",
  "datetime",
  "selection",
  "many2one",
  "many2many",
  "one2many",
] as const;

export const addField = defineTool({
  name: "odoo_add_field",
  title: "Add a field",
  description:
    "Add a custom field to a model. It can be used at once through these tools; it is not placed on Odoo's forms.",
  input: {
    model: modelName,
    label: z.string().trim().min(1).max(100),
    type: z.enum(TYPES),
    name: z
      .string()
      .trim()
      .regex(/^\w{1,60}$/, "must be letters, digits and underscores")
      .optional()
      .describe("Default: x_ and the label"),
    choices: z.array(z.string().trim().min(1).max(100)).max(100).optional().describe("For a selection"),
    relation: modelName.optional(),
    relation_field: z.string().optional().describe("For a one2many"),
    request_key: change.request_key,
  },
  destructive: false,
  customizes: true,
  access: ({ model, relation }) => [
    { model, operation: "schema" },
    { model: "ir.model.fields", operation: "create" },
    ...(relation ? [{ model: relation, operation: "read" } as const] : []),
  ],
  alsoReads: ["ir.model"],
  async plan({ model: modelText, label, type, name: given, choices, relation, relation_field }, { odoo }) {
    const model = await odoo.model(modelText);
    const name = `x_${slug(given ?? label).replace(/^x_/, "")}`;
    const refuse = (message: string, fix: string) => new Failure("invalid", message, fix);
    await model.refresh();
    if (name === "x_") throw refuse("No name can be made from this label.", "Give name, in Latin letters.");
    if (model.find(name)) throw refuse(`${model.name} already has a field ${name}.`, "Use it, or give another name.");
    if ((type === "selection") !== Boolean(choices))
      throw refuse("choices go with a selection, and only with one.", "Give both or neither.");
    if (type.includes("2") !== Boolean(relation))
      throw refuse("relation goes with a relational type, and only with one.", "Give both or neither.");
    const related = relation ? await odoo.model(relation) : undefined;
    const inverse = type === "one2many" && relation_field ? await related?.field(relation_field) : undefined;
    if (type === "one2many" && inverse?.relation !== model.odooName) {
      throw refuse(
        `A one2many needs the many2one of ${relation} that points at ${model.name}.`,
        "Give it as relation_field.",
      );
    }
    const pairs = choices?.map((choice, index) => [slug(choice) || `choice_${index + 1}`, choice]);
    if (pairs && new Map(pairs as [string, string][]).size < pairs.length)
      throw refuse("Two choices differ only in case or punctuation.", "Make them distinct.");
    const values = {
      model_id: await registryIdOf(model),
      state: "manual",
      name,
      field_description: label,
      ttype: type,
      ...(pairs && { selection: JSON.stringify(pairs) }),
      ...(related && { relation: related.odooName }),
      ...(inverse && { relation_field: inverse.name }),
    };
    const shown = toShown({ Name: name, Type: type, Choices: choices, "Related to": relation });
    const fields = await odoo.model("ir.model.fields");
    return {
      summary: `Add the field ${label} to ${model.name}`,
      records: [{ name: label, values: shown }],
      calls: [fields.call("create", { args: [values] })],
      memo: { name, pairs },
    };
  },
  async report({ model }, { plan }) {
    const { name, pairs } = plan.memo as { name: string; pairs?: string[][] };
    return { model, field: name, choices: pairs && Object.fromEntries(pairs) };
  },
});

function slug(text: string): string {
  const plain = text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  return (plain.match(/[a-z0-9]+/g) ?? []).join("_").slice(0, 55);
}
