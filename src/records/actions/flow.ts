import { Failure, failedWith } from "../../failure.ts";
import type { PlannedCall } from "../../guard/guard.ts";
import { isObject, type JsonObject } from "../../json.ts";
import type { Named, Row } from "../../odoo/session.ts";
import { labelsOf } from "../buttons.ts";
import type { Model } from "../model.ts";
import { listNames, type Plan, type ShownRecord } from "../plan.ts";
import { convertValues } from "../values.ts";
import { chooseButton, wizardBehind } from "./choose.ts";
import { TAKES_VALUES, WIZARD_CONTEXTS } from "./known.ts";
import { activeContext, overlay } from "./layout.ts";
import { describeDialog, recipientsOf, showDialog } from "./show-dialog.ts";
import { Dialog, type Wizard } from "./wizard.ts";

export type Answers = { values?: JsonObject; button?: string };

/** A wizard's button, to be pressed once its record is saved. */
export type Press = { wizard: Wizard; method: string; label: string; context: JsonObject; shown: ShownRecord[] };

/** Where an action stands between two plans. `before` are its records as they were at the start. */
export type Progress = {
  subject: Wizard["subject"];
  before: Row[];
  startedAt: number;
  /** The context in which the last button was pressed. */
  context: JsonObject;
  /** The caller's answers are for one wizard, and have been used. */
  answered: boolean;
  pressed: string[];
  wizardId?: string;
  next?: { wizard: Wizard } | { press: Press };
};

type Steps = Pick<Plan, "summary" | "records" | "calls"> & { progress: Partial<Progress> };

function shownRecords(model: Model, records: Named[]): ShownRecord[] {
  return records.map(([id, name]) => ({ id, name, link: model.linkTo(id), values: [] }));
}

/** What `action` names: a method to press, or a wizard that opens without one. */
export async function begin(
  model: Model,
  records: Named[],
  action: string,
  values?: JsonObject,
): Promise<Steps | Wizard> {
  const ids = records.map(([id]) => id);
  const subject = { model: model.odooName, records };
  const active = activeContext(model, ids);
  if (/^[a-z_]\w*(\.\w+)+$/.test(action))
    return { model: action, title: action, context: overlay(active, WIZARD_CONTEXTS[action]), subject };

  const { button, record } = await chooseButton(model, records, action);
  const context = overlay(active, button.context, record);
  const label = button.label || button.name;
  if (button.type === "action") return { ...(await wizardBehind(model, button, context)), title: label, subject };
  const takesValues = TAKES_VALUES.includes(button.name) && values !== undefined;
  const [converted] = takesValues ? await convertValues(model, [values]) : [];
  // The form gives a button only its own context, and the records as `active_ids` to a wizard that it opens.
  const own = overlay({}, button.context, { ...record, ...active });
  return {
    summary: `${label}: ${listNames(model.name, records)}`,
    records: shownRecords(model, records).map((shown) => ({ ...shown, values: converted?.shown ?? [] })),
    calls: [{ ...model.call(button.name, { ids, kwargs: converted?.values }), trustedContext: own }],
    progress: { context, answered: takesValues, pressed: [label] },
  };
}

/** The wizard in a button's answer, if it is one. Any other action points at a result. */
export function wizardIn(action: unknown, { context, subject }: Progress): Wizard | undefined {
  if (!isObject(action) || action.target !== "new" || typeof action.res_model !== "string") return undefined;
  const inViews = Array.isArray(action.views) ? action.views.find((view) => view?.[1] === "form")?.[0] : undefined;
  const viewId = Number(inViews || [action.view_id].flat()[0]) || undefined;
  const title = String(action.name || action.res_model);
  return {
    model: action.res_model,
    title,
    context: overlay(context, action.context),
    viewId,
    id: Number(action.res_id) || undefined,
    subject,
  };
}

/** Fills a wizard in. Gives the steps that save it, or what the caller must still say. */
export async function answer(
  model: Model,
  wizard: Wizard,
  answers: Answers | undefined,
): Promise<Steps | { needs: JsonObject }> {
  const dialog = await Dialog.open(model.odoo, wizard);
  const ask = async (problem?: string) => ({
    needs: {
      wizard: dialog.form.model.name,
      title: wizard.title,
      ...(await describeDialog(dialog)),
      buttons: labelsOf(dialog.buttons),
      problem,
    },
  });
  if (!dialog.layout.buttons.some(({ type, inHeader }) => type === "object" && inHeader)) {
    throw new Failure(
      "invalid",
      `${wizard.model} is no wizard: its form has no button to finish with.`,
      "Use odoo_create or odoo_write on it.",
    );
  }
  if (!answers) return ask();
  try {
    await dialog.answer(answers.values ?? {});
    const recipients = await recipientsOf(dialog);
    const button = dialog.choose(answers.button);
    if (dialog.missing.length > 0)
      return await ask(`These need a value: ${dialog.missing.map(({ name }) => name).join(", ")}.`);
    if (!button)
      return await ask(
        dialog.buttons.length > 0 ? "Choose a button." : "With these values the wizard offers no button.",
      );
    const values = [
      ...recipients,
      ...(await showDialog(dialog)).filter((value) => value.new !== null && value.new !== false),
    ];
    const shown = [...shownRecords(model, wizard.subject.records), { name: wizard.title, values }];
    const context = overlay(wizard.context, button.context, dialog.form.toRecord());
    return save(model, dialog, { wizard, method: button.name, label: button.label, context, shown });
  } catch (error) {
    // The button that opened the wizard may have done work, so the caller goes on from here instead of starting over.
    if (!failedWith(error, "invalid")) throw error;
    return ask([error.message, ...((error.details.problems as string[] | undefined) ?? [error.fix])].join(" "));
  }
}

/**
 * Saving comes first, as a plan of its own, so that the guard can look at the saved wizard before its button is
 * pressed. Where saving itself needs approval, a person approves both at once.
 */
function save(subject: Model, dialog: Dialog, press: Press): Steps {
  const { model } = dialog.form;
  const { id, context } = press.wizard;
  const saving = id
    ? model.call("write", { ids: [id], args: [dialog.toSave] })
    : model.call("create", { args: [dialog.toSave] });
  const call: PlannedCall = { ...saving, trustedContext: context };
  const pressing = pressSteps(subject, model, press);
  const isHeld =
    model.odoo.guard.verdictOn({ model: model.odooName, operation: id ? "write" : "create" }).verdict !== "allow";
  if (isHeld) return { ...pressing, calls: [call, ...pressing.calls] };
  return { ...pressing, calls: [{ ...call, scratch: true }], progress: { answered: true, next: { press } } };
}

export function pressSteps(subject: Model, model: Model, { wizard, method, label, context, shown }: Press): Steps {
  return {
    summary: `${[...new Set([wizard.title, label])].join(", ")}: ${listNames(subject.name, wizard.subject.records)}`,
    records: shown,
    calls: [
      { ...model.call(method, { ids: wizard.id ? [wizard.id] : [] }), onCreated: !wizard.id, trustedContext: context },
    ],
    progress: { context: wizard.context, answered: true, next: undefined, pressed: [label] },
  };
}
