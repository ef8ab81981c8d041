import * as z from "zod";
import { todaysModelName } from "../odoo/compat/names.ts";
import type { Field } from "../odoo/schema.ts";
import { ORDINARY_METHODS } from "../policy/methods.ts";
import { menuOf } from "../records/actions/choose.ts";
import { fitting } from "../records/budget.ts";
import { labelsOf } from "../records/buttons.ts";
import { hintsFor } from "../records/hints.ts";
import type { Model } from "../records/model.ts";
import { didYouMean, nearest } from "../records/nearest.ts";
import { hasRight } from "../records/rights.ts";
import { DECORATIONS, formFields, viewsOrNone, visibleFields } from "../records/table.ts";
import { modelName, scope } from "./parameters.ts";
import { defineTool } from "./tool.ts";

const MAX_DETAILED = 50;
const MAX_CHOICES = 12;
const MAX_NAMES_BYTES = 6000;

export const describe = defineTool({
  name: "odoo_describe",
  title: "Describe a model",
  description:
    "A model's main fields with their types and choices, the names of the others, its buttons and reports, what " +
    "this user may do, and hints that prevent wrong answers.",
  input: {
    model: modelName,
    query: z.string().trim().max(200).optional().describe("Only fields with these words, in full"),
    ...scope,
  },
  access: ({ model }) => [{ model, operation: "read" }],
  async run({ model: name, query }, { odoo }) {
    const model = await odoo.model(name);
    // Describing is how a caller finds out what is new, so it never answers from the cache.
    await model.refresh();
    const open: Field[] = [];
    for (const field of model.fields) if (!(await model.withholds(field))) open.push(field);
    if (query) return { model: model.name, fields: explain(model, matching(model, open, query), 300) };

    const { form, list, reports } = await viewsOrNone(model);
    const lines = form.fields.flatMap(({ name, hidden }) =>
      hidden || DECORATIONS.test(name) ? [] : (model.find(name) ?? []),
    );
    const main = [
      ...open.filter(({ name, required }) => required || name === "state" || name === "active"),
      ...visibleFields(model, list.fields),
      ...lines.filter(({ type }) => type === "one2many"),
      ...open.filter(({ name }) => name.startsWith("x_")),
      ...formFields(model, form.fields),
    ];
    const detailed = [...new Set(main)].filter((field) => open.includes(field)).slice(0, MAX_DETAILED);
    const others = open
      .filter((field) => !detailed.includes(field) && !DECORATIONS.test(field.name))
      .map((field) => model.nameOf(field));
    const listed = fitting(others.sort(), (other) => other, MAX_NAMES_BYTES);
    if (listed.length < others.length) odoo.notes.add("There are more fields. Find them with query.");
    const methods = [...form.buttons, ...list.buttons].filter(({ type, inHeader }) => inHeader && type === "object");
    const verdictOn = (method: string) =>
      odoo.guard.verdictOn({ model: model.odooName, operation: "call", method, isButton: true }).verdict;
    const held = [...new Set(methods.map(({ name }) => name))].filter((method) => verdictOn(method) === "approve");
    const rights = await rightsOn(model);
    const menu = rights.write === false ? [] : menuOf({ form, list }).map(({ label }) => label);
    return {
      model: model.name,
      fields: explain(model, detailed, MAX_CHOICES),
      other_fields: listed.join(" "),
      buttons: labelsOf(methods.filter(({ name }) => verdictOn(name) !== "refuse")),
      buttons_needing_approval: held.length > 0 ? held : undefined,
      action_menu: menu.length > 0 ? menu : undefined,
      methods: ORDINARY_METHODS.filter((method) => appliesTo(model, method) && verdictOn(method) === "allow"),
      reports: reports.map(({ name }) => name),
      rights,
      hints: hintsFor(model),
    };
  },
});

function matching(model: Model, fields: Field[], query: string): Field[] {
  const words = query.toLowerCase().split(/[\s,]+/);
  const hits = (field: Field) =>
    words.filter((word) => `${model.nameOf(field)} ${field.label}`.toLowerCase().includes(word)).length;
  const found = fields.filter(hits).sort((a, b) => hits(b) - hits(a));
  if (found.length > MAX_DETAILED)
    model.odoo.notes.add(`These are the best ${MAX_DETAILED} of ${found.length} fields that match.`);
  if (found.length === 0) {
    const names = nearest(
      query,
      fields.map((field) => [model.nameOf(field), field.label]),
    );
    model.odoo.notes.add(`No field matches. ${didYouMean(names, "Leave query out to see them all.")}`);
  }
  return found.slice(0, MAX_DETAILED);
}

/** One line for each field: its label where the name does not say it, its type, and what is special about it. */
function explain(model: Model, fields: Field[], maxChoices: number): Record<string, string> {
  const plain = (text: string) =>
    text
      .toLowerCase()
      .replace(/_ids?$/, "")
      .replace(/[\W_]|s$/g, "");
  const lineOf = (field: Field) => {
    const choices = field.choices
      ?.slice(0, maxChoices)
      .map(([key, label]) => (plain(String(key)) === plain(label) ? key : `${key}=${label}`));
    const more = (field.choices?.length ?? 0) > maxChoices ? "|…" : "";
    const relation = field.relation && todaysModelName(model.odoo.version, field.relation);
    return [
      plain(field.label) !== plain(field.name) && `${field.label}:`,
      choices ? choices.join("|") + more : field.type,
      relation,
      field.required && "required",
      field.readonly && !field.editableIn && "readonly",
      !field.searchable && "unsearchable",
      field.perCompany && "per-company",
    ]
      .filter(Boolean)
      .join(" ");
  };
  return Object.fromEntries(fitting(fields, (field) => [model.nameOf(field), lineOf(field)], 30_000));
}

/** Odoo lists no methods over RPC, so these are told by the fields that come with them. */
function appliesTo(model: Model, method: string): boolean {
  if (method.startsWith("activity_")) return Boolean(model.find("activity_ids"));
  const owners: Record<string, string> = {
    action_set_won: "crm.lead",
    action_set_lost: "crm.lead",
    action_create_invoice: "purchase.order",
    action_apply_inventory: "stock.quant",
    action_feedback: "mail.activity",
  };
  return owners[method] === model.name;
}

/** Odoo's rights on the model, under the policy's ceiling. Record rules can narrow them further. */
async function rightsOn(model: Model): Promise<Record<string, boolean | string>> {
  const rights: Record<string, boolean | string> = {};
  for (const operation of ["read", "create", "write", "unlink"] as const) {
    const { verdict } = model.odoo.guard.verdictOn({ model: model.odooName, operation });
    const granted = verdict !== "refuse" && (await hasRight(model, operation));
    rights[operation] = granted ? verdict === "allow" || "with approval" : false;
  }
  return rights;
}
