import { Failure, failedWith } from "../../failure.ts";
import { type JsonObject, quote } from "../../json.ts";
import type { Named, Row } from "../../odoo/session.ts";
import type { ViewButton } from "../../odoo/views.ts";
import { buttonStates } from "../buttons.ts";
import type { Model } from "../model.ts";
import { EXTRA_BUTTONS, WIZARD_BUTTONS, WIZARD_CONTEXTS } from "./known.ts";
import { formLayout, overlay, requireViews } from "./layout.ts";

export type Choice = { button: ViewButton; record: JsonObject };

export function isNamed(button: ViewButton, text: string): boolean {
  const plain = (label: string) => label.trim().toLowerCase();
  return button.name === text || (button.label !== "" && plain(button.label) === plain(text));
}

export function listButtons(buttons: ViewButton[]): string {
  const texts = buttons.map(({ name, label, type }) => (type === "object" ? `${name} (${label})` : label));
  return [...new Set(texts)].join(", ") || "none";
}

/** The button that a person would find under this name on each of the records. Odoo itself would run a hidden one. */
export async function chooseButton(model: Model, records: Named[], action: string): Promise<Choice> {
  const { form, list } = await requireViews(model);
  const extras = EXTRA_BUTTONS[model.name] ?? [];
  const own = [...form.buttons.filter(({ name }) => !extras.some((extra) => extra.name === name)), ...extras];
  // A list's button has no condition of its own, so the form's counts.
  const buttons = [...own, ...list.buttons.filter(({ name }) => !own.some((button) => button.name === name))];
  let named = buttons.filter((button) => isNamed(button, action));
  if (named.length === 0 && model.odoo.context.lang !== "en_US") {
    const english = (await formLayout(model, false, { lang: "en_US" })).buttons.filter((button) =>
      isNamed(button, action),
    );
    named = buttons.filter(({ name }) => english.some((button) => button.name === name));
  }
  if (named.some(({ inHeader }) => inHeader)) named = named.filter(({ inHeader }) => inHeader);

  const offered = buttons.filter((button) => button.inHeader || named.includes(button));
  const visible = await buttonStates(
    model,
    records.map(([id]) => id),
    offered,
  );
  const choices = records.map(([id, name]): Choice => {
    const { buttons: shown = [], record = {} } = visible.get(id) ?? {};
    const matches = shown.filter((button) => named.includes(button));
    const [button] = matches;
    const others = `Its buttons now are: ${listButtons(shown.filter(({ inHeader }) => inHeader))}.`;
    if (named.length === 0)
      throw new Failure("invalid", `${model.name} has no button ${quote(action)} for this user.`, others);
    if (!button)
      throw new Failure(
        "invalid",
        `${quote(action)} is not offered on ${name}${record.state ? `, which is in state ${record.state}` : ""}.`,
        others,
      );
    const rivals = matches.filter((other) => other.name !== button.name && !extras.includes(other));
    if (rivals.length > 0)
      throw new Failure(
        "invalid",
        `Several buttons are called ${quote(action)}.`,
        `Use one of: ${matches.map((match) => match.name).join(", ")}.`,
      );
    return { button, record };
  });
  const [first] = choices;
  if (first && choices.every(({ button }) => button.name === first.button.name)) return first;
  throw new Failure(
    "invalid",
    `${quote(action)} is not the same button on all of these records.`,
    "Press it on one at a time.",
  );
}

export function isActionLookup({ model, method }: { model: string; method: string }): boolean {
  return model === "ir.actions.act_window" && method === "search_read";
}

/** The wizard behind a button of type "action". */
export async function wizardBehind(model: Model, button: ViewButton, context: JsonObject) {
  const args = [[["id", "=", Number(button.name) || 0]], ["res_model", "context", "target", "view_id"]];
  const [action] = await model.odoo.guard
    .read<Row[]>({ model: "ir.actions.act_window", method: "search_read", args })
    .catch((error: unknown) => {
      if (failedWith(error, "access")) return [];
      throw error;
    });
  if (action?.target === "new") {
    const viewId = action.view_id ? (action.view_id as Named)[0] : undefined;
    return { model: String(action.res_model), context: overlay(context, action.context), viewId };
  }
  if (action)
    throw new Failure("invalid", `${button.label} only opens a list of ${action.res_model}.`, "Use odoo_search_read.");
  const english =
    model.odoo.context.lang === "en_US" ? [button] : (await formLayout(model, false, { lang: "en_US" })).buttons;
  const label = english.find(({ name }) => name === button.name)?.label ?? "";
  const known = WIZARD_BUTTONS.find((entry) => entry.model === model.name && entry.label.test(label));
  if (known) return { model: known.wizard, context: overlay(context, WIZARD_CONTEXTS[known.wizard]) };
  const fix = "If it prints, use odoo_report. If it opens a wizard, pass the wizard's model name as action.";
  throw new Failure("invalid", `Odoo does not tell this user what ${button.label} opens.`, fix);
}
