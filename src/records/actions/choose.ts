import { Failure } from "../../failure.ts";
import { type JsonObject, quote } from "../../json.ts";
import type { Named } from "../../odoo/session.ts";
import type { MenuEntry, ViewButton, Views } from "../../odoo/views.ts";
import { buttonStates } from "../buttons.ts";
import { kindField } from "../invoices.ts";
import type { Model } from "../model.ts";
import { hasRight } from "../rights.ts";
import { EXTRA_BUTTONS, GROUP_BUTTONS, RENAMED, VERBS } from "./known.ts";
import { formLayout, requireViews } from "./layout.ts";

/** `entry` is set where the button stands for an entry of the Action menu. */
export type Choice = { button: ViewButton; record: JsonObject; entry?: MenuEntry };

export function isNamed(button: Pick<ViewButton, "name" | "label">, text: string): boolean {
  const plain = (label: string) => label.trim().toLowerCase();
  return button.name === text || (button.label !== "" && plain(button.label) === plain(text));
}

export function listButtons(buttons: ViewButton[]): string {
  const texts = buttons.map(({ name, label, type }) => (type === "object" ? `${name} (${label})` : label));
  return [...new Set(texts)].join(", ") || "none";
}

export function menuOf({ form, list }: Pick<Views, "form" | "list">): MenuEntry[] {
  return [...new Map([...(form.menu ?? []), ...(list.menu ?? [])].map((entry) => [entry.id, entry])).values()];
}

/** The button that a person would find under this name on each of the records. Odoo itself would run a hidden one. */
export async function chooseButton(model: Model, records: Named[], action: string): Promise<Choice> {
  const { form, list } = await requireViews(model);
  const extras = EXTRA_BUTTONS[model.name] ?? [];
  const own = [...form.buttons.filter(({ name }) => !extras.some((extra) => extra.name === name)), ...extras];
  // A list's button has no condition of its own, so the form's counts.
  const buttons = [...own, ...list.buttons.filter(({ name }) => !own.some((button) => button.name === name))];
  const renamed = RENAMED[model.name]?.find((labels) => labels.some((label) => isNamed({ name: "", label }, action)));
  const names = [action, ...(VERBS.get(action.toLowerCase()) ?? []), ...(renamed ?? [])];
  const isMeant = (button: ViewButton) => names.some((name) => isNamed(button, name));
  let named = buttons.filter(isMeant);
  const menu = menuOf({ form, list });
  const isEntry = ({ id, label }: MenuEntry) => isNamed({ name: String(id), label }, action);
  let entries = menu.filter(isEntry);
  if (named.length + entries.length === 0 && model.odoo.context.lang !== "en_US") {
    const english = await formLayout(model, false, { lang: "en_US" });
    named = buttons.filter(({ name }) => english.buttons.some((other) => other.name === name && isMeant(other)));
    entries = english.menu?.filter(isEntry) ?? [];
  }
  // The menu has no conditions, so it is no way around those of a button with the same name.
  if (named.length === 0 && entries.length > 0) return chooseEntry(entries, records, { form, list });
  if (named.some(({ inHeader }) => inHeader)) named = named.filter(({ inHeader }) => inHeader);

  const offered = buttons.filter((button) => button.inHeader || named.includes(button));
  const visible = await buttonStates(
    model,
    records.map(([id]) => id),
    offered,
  );
  const labels = [...new Set(menu.map(({ label }) => label))];
  const inMenu = labels.length > 0 ? ` Its Action menu has: ${labels.join(", ")}.` : "";
  if (named.length === 0) await requireRight(model, action);
  const choices = records.map(([id, name]): Choice => {
    const { buttons: shown = [], record = {} } = visible.get(id) ?? {};
    const matches = shown.filter((button) => named.includes(button));
    const [button] = matches;
    const others = `Its buttons now are: ${listButtons(shown.filter(({ inHeader }) => inHeader))}.`;
    if (named.length === 0)
      throw new Failure("invalid", `${model.name} has no button ${quote(action)} for this user.`, others + inMenu);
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

/** Odoo sends each user a form without the buttons of other groups, so a missing right looks like a wrong name. */
async function requireRight(model: Model, action: string): Promise<void> {
  const fix = "Someone who has the right must do it, or an Odoo administrator can grant it.";
  // Before Odoo 13 the buttons of invoices are on another model.
  const hasButtons = model.name !== "account.move" || kindField(model);
  if (hasButtons && GROUP_BUTTONS[model.name]?.test(action)) {
    const message = `This user lacks the right to press ${quote(action)} on ${model.name}: Odoo shows it only to other groups.`;
    throw new Failure("access", message, fix);
  }
  if (await hasRight(model, "write")) return;
  const message = `This user lacks the right to change ${model.name}, and Odoo shows them no button ${quote(action)}.`;
  throw new Failure("access", message, fix);
}

function chooseEntry(entries: MenuEntry[], records: Named[], { form, list }: Pick<Views, "form" | "list">): Choice {
  const [inForm = [], inList = []] = [form, list].map(({ menu = [] }) =>
    entries.filter(({ id }) => menu.some((entry) => entry.id === id)),
  );
  const [entry, rival] = records.length === 1 && inForm.length > 0 ? inForm : inList;
  if (!entry) throw oneAtATime(entries[0]?.label ?? "");
  if (rival) {
    const fix = `Pass one of their ids as action: ${entries.map(({ id }) => id).join(", ")}.`;
    throw new Failure("invalid", `Several entries of the Action menu are called ${quote(entry.label)}.`, fix);
  }
  const place = { inHeader: false, inFooter: false, primary: false, invisible: [] };
  return { button: { name: String(entry.id), label: entry.label, type: "action", ...place }, record: {}, entry };
}

/** Code that was written for a form may look at the first record alone. */
export function oneAtATime(label: string): Failure {
  return new Failure("invalid", `Odoo offers ${quote(label)} only on a single record.`, "Press it on one at a time.");
}
