import * as z from "zod";
import { Failure } from "../failure.ts";
import { isIdList, isObject, type JsonObject } from "../json.ts";
import { signatureOf } from "../odoo/methods.ts";
import { parseLiteral } from "../odoo/python-literal.ts";
import { operationsOf } from "../policy/methods.ts";
import { RESULT_BYTES, sizeOf } from "../records/budget.ts";
import type { Odoo } from "../records/odoo.ts";
import { keyFacts } from "../records/outcome.ts";
import { listNames, type ShownValue } from "../records/plan.ts";
import { type Reference, resolve } from "../records/resolve.ts";
import { change, modelName, recordRefs, values } from "./parameters.ts";
import { tellingRecords } from "./telling.ts";
import { defineTool, type Effect } from "./tool.ts";

const positional = z
  .unknown()
  .optional()
  .transform((value) => (typeof value === "string" ? parseLiteral(value) : (value ?? [])))
  .pipe(z.array(z.unknown(), "must be a list"))
  .meta({ type: "string", description: "Positional arguments as a JSON list, without the ids" });

type Request = { model: string; method: string; ids?: Reference[]; args: unknown[]; kwargs?: JsonObject };

export const execute = defineTool({
  name: "odoo_execute",
  title: "Call a method",
  description:
    "Call a public method of a model, such as a button (action_confirm), when no other tool fits. Arguments and " +
    "the result are in Odoo's raw form. Anything but a read or an ordinary button waits for a person's approval.",
  input: {
    model: modelName,
    method: z
      .string()
      .trim()
      .regex(/^\w{1,100}$/, "must be a method name"),
    ids: recordRefs.optional(),
    args: positional,
    kwargs: values.optional(),
    ...change,
  },
  destructive: true,
  effect: effectOf,
  provesReceipt: true,
  alsoReads: ["res.partner"],
  access: ({ model, method }) => operationsOf(method).map((operation) => ({ model, operation, method })),
  async run(request, { odoo }) {
    const { call } = await prepare(request, odoo);
    const result = await odoo.guard.read(call);
    if (sizeOf(result) <= RESULT_BYTES) return { result };
    throw new Failure(
      "too_large",
      "The result is over about 20,000 tokens.",
      "Pass fields and a limit, or use odoo_search_read.",
    );
  },
  async plan(request, { odoo }) {
    const { model, records, call } = await prepare(request, odoo);
    const names = signatureOf(request.method)?.parameters ?? [];
    const given = [
      ...(call.args ?? []).map((value, index) => [names[index] ?? `argument ${index + 1}`, value] as const),
      ...Object.entries(request.kwargs ?? {}),
    ];
    const shown: ShownValue[] = [];
    for (const [field, value] of given) shown.push({ field, label: field, new: await withNames(odoo, field, value) });
    return {
      summary: `Call ${request.method} on ${listNames(model.name, records).trim()}`,
      records: [
        ...(await tellingRecords(model, records)),
        ...(shown.length > 0 ? [{ name: "With these arguments", values: shown }] : []),
      ],
      calls: [call],
    };
  },
  async report(request, { plan, results: [result] }, { odoo }) {
    const fits = sizeOf(result) <= RESULT_BYTES / 2;
    if (!fits) odoo.notes.add("The method ran. Its result is too large to show.");
    if (isObject(result) && result.target === "new") {
      odoo.notes.add(`Odoo answered with a dialog (${result.res_model}). Its work is not done until that is answered.`);
    }
    const ids = plan.calls[0]?.ids ?? [];
    const stillThere = ids.length > 0 && request.method !== "unlink";
    return {
      result: fits ? result : undefined,
      ...(stillThere && (await keyFacts(await odoo.model(request.model), ids))),
    };
  },
});

function effectOf({ method, args, kwargs }: Request): Effect | undefined {
  if (/^(message_(un)?subscribe|action_(un)?archive|update_field_translations)$/.test(method)) return { kind: "set" };
  if (method !== "write") {
    const mayBeButton = !signatureOf(method)?.parameters.length && !/^(message_|unlink$)/.test(method);
    return { kind: "press", button: mayBeButton ? method : undefined };
  }
  // A list among raw values may be a command that adds a line.
  const given = args.find(isObject) ?? kwargs?.vals;
  const mayAdd = (value: unknown) => Array.isArray(value) && value.some((command) => [0, 1].includes(command?.[0]));
  return isObject(given) && !Object.values(given).some(mayAdd) ? { kind: "set" } : undefined;
}

/** An approver must see who a message goes to. */
async function withNames(odoo: Odoo, parameter: string, value: unknown): Promise<unknown> {
  const areContacts = parameter === "partner_ids" && isIdList(value) && value.length > 0 && odoo.mayRead("res.partner");
  return areContacts ? resolve(await odoo.model("res.partner"), value) : value;
}

async function prepare(
  { model: name, method, ids, args, kwargs: { context = {}, ...kwargs } = {} }: Request,
  odoo: Odoo,
) {
  if (!isObject(context))
    throw new Failure("invalid", "kwargs.context is not an object.", "Pass an object, or leave it out.");
  const model = await odoo.model(name);
  const on = signatureOf(method)?.on;
  if (on === "model" && ids) throw new Failure("invalid", `${method} does not run on records.`, "Leave ids out.");
  // Odoo's classic API puts the ids first among the arguments, and callers keep to that.
  const leading = typeof args[0] === "number" ? [args[0]] : args[0];
  const idsLead = !ids && on !== "model" && isIdList(leading);
  if (on === "records" && !ids && !idsLead)
    throw new Failure("invalid", `${method} runs on records.`, "Pass their ids.");
  const references = idsLead ? leading : ids;
  const records = references?.length ? await resolve(model, references) : [];
  const parts = { ids: references && records.map(([id]) => id), args: args.slice(idsLead ? 1 : 0), kwargs, context };
  return { model, records, call: model.call(method, parts) };
}
