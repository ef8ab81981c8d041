import * as z from "zod";
import { Failure } from "../failure.ts";
import { isObject, type JsonObject } from "../json.ts";
import { isActionLookup } from "../records/actions/choose.ts";
import { effectsSince, observe } from "../records/actions/effects.ts";
import { answer, begin, type Progress, pressSteps, wizardIn } from "../records/actions/flow.ts";
import type { Wizard } from "../records/actions/wizard.ts";
import { useOwnCompany } from "../records/company.ts";
import type { Model } from "../records/model.ts";
import { resolve } from "../records/resolve.ts";
import { change, modelName, recordRefs, values } from "./parameters.ts";
import { defineTool, Next, type PlanContext } from "./tool.ts";

const input = {
  model: modelName.optional(),
  ids: recordRefs.optional(),
  action: z.string().trim().max(200).optional().describe("A button's method or label, or a wizard's model"),
  values: values.optional().describe("Answers the wizard; {} takes its defaults"),
  button: z.string().trim().max(200).optional().describe("The wizard's button, if not its main one"),
  wizard_id: z.string().trim().max(100).optional().describe("Resumes a needs_input"),
  ...change,
};

type Request = z.output<z.ZodObject<typeof input>>;

export const action = defineTool({
  name: "odoo_action",
  title: "Press a button",
  description:
    "Press a button on records: confirm, create invoice, post, pay, validate, cancel, send. If it opens a wizard, " +
    "values answers it; otherwise you get needs_input with its fields. Returns what changed and what was made.",
  input,
  destructive: true,
  // Which method a label means is known only from the view, and layer B judges that call.
  access: ({ model }) => (model ? [{ model, operation: "read" }] : []),
  alwaysChanges: true,
  follows: true,
  rawResults: true,
  plumbing: isActionLookup,
  async plan(request, context) {
    const { odoo, wizards } = context;
    const { model, progress, first } = context.memo ? await resume(context) : await start(request, context);
    const { next } = progress;
    const isAsked = !progress.answered && (request.values ?? request.button ?? request.wizard_id) !== undefined;
    const answers = isAsked ? { values: request.values, button: request.button } : undefined;
    const steps =
      first ??
      (next && "press" in next
        ? pressSteps(model, await followed(odoo, next.press.wizard.model), next.press)
        : await answer(model, next?.wizard as Wizard, answers));
    if ("needs" in steps) {
      const wizard_id = (!progress.answered && request.wizard_id) || wizards.keep((next as { wizard: Wizard }).wizard);
      const { records, made, happened } =
        progress.pressed.length > 0
          ? await effectsSince(model, progress.before, undefined, progress.startedAt)
          : { records: [], made: [], happened: false };
      const done = happened
        ? { pressed: progress.pressed, records, made: made.length > 0 ? made : undefined }
        : undefined;
      return { answer: { status: "needs_input", wizard_id, ...steps.needs, done } };
    }
    const { progress: advance, ...plan } = steps;
    const memo = { ...progress, ...advance, pressed: [...progress.pressed, ...(advance.pressed ?? [])] };
    const subject = { model: model.odooName, ids: progress.subject.records.map(([id]) => id) };
    return { ...plan, subject, wizardId: progress.answered ? undefined : request.wizard_id, memo };
  },
  async report(request, { plan, results }, { odoo }) {
    const progress = plan.memo as Progress;
    const result = results.at(-1);
    if (plan.calls.at(-1)?.scratch && progress.next && "press" in progress.next) {
      const { press } = progress.next;
      const wizard = { ...press.wizard, id: press.wizard.id ?? ([result].flat()[0] as number) };
      return new Next({ ...progress, next: { press: { ...press, wizard } } });
    }
    const wizard = wizardIn(result, progress);
    if (wizard) return new Next({ ...progress, next: { wizard } });

    const model = await odoo.open(progress.subject.model);
    const { records, made, opened, happened } = await effectsSince(model, progress.before, result, progress.startedAt);
    const said = isObject(result) && isObject(result.params) ? result.params.message : undefined;
    if (typeof said === "string") odoo.notes.add(`Odoo says: ${said.slice(0, 300)}`);
    if (!progress.answered && Object.keys(request.values ?? {}).length > 0)
      odoo.notes.add("No wizard opened, so values were not used.");
    if (!happened) return { error: nothingHappened(progress, result), opened: opened.length > 0 ? opened : undefined };
    return { ids: undefined, records, made: made.length > 0 ? made : undefined };
  },
});

async function followed(odoo: PlanContext["odoo"], name: string): Promise<Model> {
  odoo.guard.follow(name);
  return odoo.open(name);
}

async function resume({ odoo, memo }: PlanContext) {
  const progress = memo as Progress;
  return { model: await followed(odoo, progress.subject.model), progress, first: undefined };
}

async function start(
  { model: name, ids, action: named, wizard_id, values: given }: Request,
  { odoo, wizards }: PlanContext,
) {
  const stored = wizard_id ? wizards.find(wizard_id) : undefined;
  if (wizard_id && !stored) {
    throw new Failure(
      "invalid",
      "This wizard has been answered already, has expired, or is not this user's.",
      "odoo_changes shows what was done. Look at the record before you start again.",
    );
  }
  if (!stored && !(name && ids && named))
    throw new Failure("invalid", "model, ids and action are all needed.", "Give them, or a wizard_id.");
  const model = await followed(odoo, stored?.subject.model ?? (await odoo.model(name as string)).odooName);
  const records = stored?.subject.records ?? (await resolve(model, ids ?? []));
  const before = await observe(
    model,
    records.map(([id]) => id),
  );
  useOwnCompany(
    model,
    before.map((row) => (row.company_id as JsonObject | undefined)?.id),
    [],
  );
  const begun = stored ?? (await begin(model, records, named as string, given));
  const first = "calls" in begun ? begun : undefined;
  const subject = { model: model.odooName, records };
  const progress: Progress = {
    subject,
    before,
    startedAt: Date.now(),
    context: {},
    answered: false,
    pressed: [],
    next: "calls" in begun ? undefined : { wizard: begun },
  };
  return { model, progress, first };
}

function nothingHappened({ pressed }: Progress, result: unknown): Failure {
  const type = isObject(result) ? result.type : undefined;
  const fix =
    type === "ir.actions.report"
      ? "This button prints: use odoo_report."
      : type === "ir.actions.act_window"
        ? `It only opens ${(result as JsonObject).res_model} on the screen. Read or create those directly.`
        : "Read the record to see what it is waiting for. Do not simply press again.";
  return new Failure(
    "odoo",
    `Odoo accepted ${pressed.join(", then ")}, but the record did not change and nothing was made.`,
    fix,
  );
}
