import * as z from "zod";
import { Failure } from "../failure.ts";
import { isObject, type JsonObject } from "../json.ts";
import type { Row } from "../odoo/session.ts";
import { tierOf } from "../policy/tiers.ts";
import { creditedBy, mailOf, newFormIn, noteUnsentTexts } from "../records/actions/aftermath.ts";
import { isActionLookup } from "../records/actions/behind.ts";
import { effectsSince, observe } from "../records/actions/effects.ts";
import { answer, begin, type Progress, wizardIn } from "../records/actions/flow.ts";
import { afterReturn, filledMoves, movesToFill } from "../records/actions/returns.ts";
import type { Wizard } from "../records/actions/wizard.ts";
import { useOwnCompany } from "../records/company.ts";
import type { Plan } from "../records/plan.ts";
import { resolve } from "../records/resolve.ts";
import { change, modelName, recordRefs, values } from "./parameters.ts";
import { defineTool, Next, type PlanContext } from "./tool.ts";

const input = {
  model: modelName.optional(),
  ids: recordRefs.optional(),
  action: z
    .string()
    .trim()
    .max(200)
    .optional()
    .describe("A button's method or label, an Action menu entry, or a wizard's model"),
  values: values.optional().describe("Answers the wizard; {} takes its defaults"),
  button: z.string().trim().max(200).optional().describe("The wizard's button, if not its main one"),
  wizard_id: z.string().trim().max(100).optional().describe("Resumes a needs_input"),
  ...change,
};

type Request = z.output<z.ZodObject<typeof input>>;

/** `before` are the records, and `moves` those of a return, just before a button is pressed. */
type Pressing = { progress: Progress; before: Row[]; moves?: Row[]; startedAt: number };

export const action = defineTool({
  name: "odoo_action",
  title: "Press a button",
  description:
    "Press a button on records: confirm, create invoice, post, pay, validate, cancel, send. If it opens a wizard, " +
    "values answers it; otherwise you get needs_input with its fields. Returns what changed and what was made.",
  input,
  destructive: true,
  effect: (request) => ({ kind: "press", button: request.wizard_id ? undefined : request.action }),
  provesReceipt: true,
  // Which method a label means is known only from the view, and layer B judges that call.
  access: ({ model }) => (model ? [{ model, operation: "read" }] : []),
  alwaysChanges: true,
  follows: true,
  rawResults: true,
  plumbing: isActionLookup,
  async plan(request, context) {
    const { odoo, wizards } = context;
    const progress = (context.memo as Progress | undefined) ?? (await start(request, context));
    odoo.guard.follow(progress.subject.model);
    const model = await odoo.open(progress.subject.model);
    const ids = progress.subject.records.map(([id]) => id);
    const before = await observe(model, ids);
    useOwnCompany(
      model,
      before.map((row) => (row.company_id as JsonObject | undefined)?.id),
      [],
    );

    const begun = progress.next ?? (await begin(model, progress.subject.records, request.action ?? "", request));
    const wizardId = progress.answered ? undefined : request.wizard_id;
    const isAsked = !progress.answered && (request.values ?? request.button ?? wizardId) !== undefined;
    const steps = "calls" in begun ? begun : await answer(model, begun, isAsked ? request : undefined);
    if ("needs" in steps) {
      const wizard_id = wizardId ?? wizards.keep(begun as Wizard);
      return { answer: { status: "needs_input", wizard_id, ...steps.needs, done: progress.done } };
    }
    const { label, context: pressedIn, answered, ...plan } = steps;
    const advanced = { ...progress, context: pressedIn, answered, pressed: [...progress.pressed, label] };
    const moves = await movesToFill(model, plan.calls, before);
    const memo: Pressing = { progress: advanced, before, moves, startedAt: Date.now() };
    return { ...plan, subject: { model: model.odooName, ids }, wizardId, memo };
  },
  async report(request, { plan, results }, { odoo }) {
    const { progress, before, moves = [], startedAt } = plan.memo as Pressing;
    const result = results.at(-1);
    const model = await odoo.open(progress.subject.model);
    const { records, made, opened, happened, compared } = await effectsSince(model, before, result, startedAt);
    const isMailing = plan.calls.some(
      (call) => tierOf(call.model) === "outbound" && /(send|compose)\b/.test(call.model),
    );
    const delivery = (await mailOf(model, compared, isMailing)) ?? progress.done?.delivery;
    await noteUnsentTexts(model, compared);
    const next = wizardIn(result, progress);
    if (next) return new Next({ ...progress, next, done: happened ? { records, made, delivery } : progress.done });

    const said = isObject(result) && isObject(result.params) ? result.params.message : undefined;
    if (typeof said === "string") odoo.notes.add(`Odoo says: ${said.slice(0, 300)}`);
    if (!progress.answered && Object.keys(request.values ?? {}).length > 0)
      odoo.notes.add("No wizard opened, so values were not used.");
    const to_create = await newFormIn(odoo, result, progress.context);
    const changed_lines = await filledMoves(model, moves);
    if (!happened && !changed_lines)
      return {
        error: to_create ? onlyAForm(progress, to_create.model) : nothingHappened(progress, result, plan),
        to_create,
        opened: opened.length > 0 ? opened : undefined,
        before_the_wizard: progress.done,
        server_action: plan.serverAction,
      };
    if (to_create)
      odoo.notes.add(`It then opens the form of a new ${to_create.model}, which is not saved. ${CREATE_IT}`);
    const toDo = afterReturn(model, plan.calls[0]?.method);
    if (toDo) odoo.notes.add(toDo);
    return {
      ids: undefined,
      records,
      changed_lines,
      made: made.length > 0 ? made : undefined,
      delivery,
      credited: await creditedBy(model, compared),
      to_create,
      before_the_wizard: progress.done,
    };
  },
});

async function start(
  { model: name, ids, action: named, wizard_id }: Request,
  { odoo, wizards }: PlanContext,
): Promise<Progress> {
  const untouched = { context: {}, answered: false, pressed: [] };
  if (wizard_id) {
    const next = wizards.find(wizard_id);
    if (next) return { ...untouched, subject: next.subject, next };
    const message = "This wizard has been answered already, has expired, or is not this user's.";
    throw new Failure(
      "invalid",
      message,
      "odoo_changes shows what was done. Look at the record before you start again.",
    );
  }
  if (!name || !ids || !named)
    throw new Failure("invalid", "model, ids and action are all needed.", "Give them, or a wizard_id.");
  const model = await odoo.model(name);
  return { ...untouched, subject: { model: model.odooName, records: await resolve(model, ids) } };
}

const CREATE_IT = "Pass to_create, which has the form's defaults, to odoo_create, with the lines and values to add.";

function onlyAForm({ pressed }: Progress, model: string): Failure {
  return new Failure("odoo", `${pressed.at(-1)} only opens the form of a new ${model}, and saves nothing.`, CREATE_IT);
}

function nothingHappened({ pressed }: Progress, result: unknown, { serverAction }: Plan): Failure {
  const type = isObject(result) ? result.type : undefined;
  const fix =
    type === "ir.actions.report"
      ? "This button prints: use odoo_report."
      : type === "ir.actions.act_window"
        ? `It only opens ${(result as JsonObject).res_model} on the screen. Go on with those in opened, if any; else find or create them.`
        : serverAction
          ? "Its code ran, and may have worked on other records. Do not simply press again."
          : "Read the record to see what it is waiting for. Do not simply press again.";
  return new Failure(
    "odoo",
    `Odoo accepted ${pressed.join(", then ")}, but the record did not change and nothing was made.`,
    fix,
  );
}
