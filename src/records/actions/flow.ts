import { Failure, failedWith } from "../../failure.ts";
import { isObject, type JsonObject } from "../../json.ts";
import { supports } from "../../odoo/compat/features.ts";
import type { Named } from "../../odoo/session.ts";
import type { ViewButton } from "../../odoo/views.ts";
import { labelsOf } from "../buttons.ts";
import type { Delivery } from "../delivery.ts";
import type { Model } from "../model.ts";
import { listNames, type Plan, type ShownRecord, toShown } from "../plan.ts";
import { convertValues } from "../values.ts";
import { actionBehind } from "./behind.ts";
import { chooseButton, oneAtATime } from "./choose.ts";
import type { Effects } from "./effects.ts";
import { TAKES_VALUES, WIZARD_CONTEXTS } from "./known.ts";
import { activeContext, overlay } from "./layout.ts";
import { refuseMisplaced } from "./misplaced.ts";
import { describeDialog, recipientsOf, showDialog } from "./show-dialog.ts";
import { Dialog, type Wizard } from "./wizard.ts";

export type Answers = { values?: JsonObject; button?: string };

/** Where an action stands between two plans. */
export type Progress = {
  subject: Wizard["subject"];
  /** The context in which the last button was pressed. */
  context: JsonObject;
  /** The caller's answers are for one wizard, and have been used. */
  answered: boolean;
  pressed: string[];
  /** What the buttons so far have done, if anything. */
  done?: Pick<Effects, "records" | "made"> & { delivery?: Delivery[] };
  next?: Wizard;
};

type Steps = Pick<Plan, "summary" | "records" | "calls" | "serverAction"> & {
  label: string;
  context: JsonObject;
  answered: boolean;
};

function shownRecords(model: Model, records: Named[]): ShownRecord[] {
  return records.map(([id, name]) => ({ id, name, link: model.linkTo(id), values: [] }));
}

/** What `action` names: a method to press, or a wizard that opens without one. */
export async function begin(
  model: Model,
  records: Named[],
  action: string,
  { values, button: later }: Answers,
): Promise<Steps | Wizard> {
  const ids = records.map(([id]) => id);
  const subject = { model: model.odooName, records };
  const active = activeContext(model, ids);
  if (/^[a-z_]\w*(\.\w+)+$/.test(action))
    return { model: action, title: action, byName: true, context: overlay(active, WIZARD_CONTEXTS[action]), subject };

  const choice = await chooseButton(model, records, action);
  const { button, record } = choice;
  const context = overlay(active, button.context, record);
  const label = button.label || button.name;
  const behind = button.type === "action" ? await actionBehind(model, choice, context) : undefined;
  if (behind && "model" in behind) return { ...behind, title: label, subject };
  if (behind && !choice.entry && ids.length > 1) {
    const { list } = await model.views();
    if (!list.buttons.some(({ name }) => name === button.name)) throw oneAtATime(label);
  }
  const takesValues = TAKES_VALUES.includes(button.name) && values !== undefined;
  if (values && !takesValues) await refuseMisplaced(model, button.name, label, values);
  const [converted] = takesValues ? await convertValues(model, [values]) : [];
  // The form gives a button only its own context, and the records as `active_ids` to a wizard that it opens.
  const own = overlay({}, button.context, { ...record, ...active });
  // Whoever approves the button also approves what its wizard will be answered.
  const texts = Object.entries(values ?? {}).map(([name, value]) => [name, JSON.stringify(value)]);
  const answers = converted?.shown ?? toShown({ ...Object.fromEntries(texts), "Then press": later });
  return {
    summary: `${label}: ${listNames(model.name, records)}`,
    records: [
      ...shownRecords(model, records),
      ...(answers.length > 0 ? [{ name: "With these answers", values: answers }] : []),
    ],
    calls: [
      behind
        ? { ...model.call(`server_action_${behind.serverAction}`, { ids }), trustedContext: context }
        : { ...model.call(button.name, { ids, kwargs: converted?.values }), trustedContext: own },
    ],
    ...behind,
    label,
    context,
    answered: takesValues,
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
  const permanent = await isPermanent(dialog.form.model);
  if (
    (wizard.byName && permanent) ||
    !dialog.layout.buttons.some(({ type, inFooter }) => type === "object" && inFooter)
  ) {
    throw new Failure(
      "invalid",
      `${wizard.model} is no wizard with a button to finish with.`,
      "Use odoo_create or odoo_write on it.",
    );
  }
  const early = tooEarly(wizard, answers?.values);
  if (!answers) return ask(early && `${early.message} ${early.fix}`);
  if (early) throw early;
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
    return {
      summary: `${[...new Set([wizard.title, button.label])].join(", ")}: ${listNames(model.name, wizard.subject.records)}`,
      records: [...shownRecords(model, wizard.subject.records), { name: wizard.title, values }],
      calls: saveAndPress(dialog, wizard, button, permanent),
      label: button.label,
      context: wizard.context,
      answered: true,
    };
  } catch (error) {
    // The button that opened the wizard may have done work, so the caller goes on from here instead of starting over.
    if (!failedWith(error, "invalid")) throw error;
    return ask([error.message, ...((error.details.problems as string[] | undefined) ?? [error.fix])].join(" "));
  }
}

/** Where an order has nothing to invoice, its button of the same name opens the wizard on a down payment of 0. */
function tooEarly({ model, context, subject }: Wizard, values: JsonObject = {}): Failure | undefined {
  const isDownPayment = model === "sale.advance.payment.inv" && context.default_advance_payment_method === "percentage";
  if (!isDownPayment || ["advance_payment_method", "amount", "fixed_amount"].some((name) => name in values))
    return undefined;
  return new Failure(
    "invalid",
    `Nothing can be invoiced yet on ${subject.records[0]?.[1]}, usually because nothing has been delivered.`,
    "Validate the delivery or record the delivered quantities first. For a down payment, give its percentage as amount in values.",
  );
}

/** One plan, so that nothing can change the wizard between a person's approval and the press. */
function saveAndPress(
  { form, toSave }: Dialog,
  { id, context, subject }: Wizard,
  button: ViewButton,
  permanent: boolean,
): Plan["calls"] {
  const { model } = form;
  const saving = id ? model.call("write", { ids: [id], args: [toSave] }) : model.call("create", { args: [toSave] });
  // The guard judges the records that the wizard acts on by this context. Odoo's own then takes its place.
  const actsOn = { active_model: subject.model, active_ids: subject.records.map(([record]) => record) };
  const pressing = model.call(button.name, { ids: id ? [id] : [], context: actsOn });
  return [
    { ...saving, trustedContext: context, scratch: !permanent },
    { ...pressing, onCreated: !id, trustedContext: overlay(context, button.context, form.toRecord()) },
  ];
}

/** Some dialogs save a real record. Odoo's list of models leaves the true wizards out, except on Odoo 16. */
async function isPermanent({ odoo, name }: Model): Promise<boolean> {
  const listsWizards = supports(odoo.version, "availableModels") && !supports(odoo.version, "nestedReads");
  return !listsWizards && Boolean((await odoo.catalog())?.some(({ model }) => model === name));
}
