import * as z from "zod";
import { SUB_ACTIONS } from "../records/communication.ts";
import { toShown } from "../records/plan.ts";
import { resolve } from "../records/resolve.ts";
import { change, modelName, recordRef } from "./parameters.ts";
import { defineTool } from "./tool.ts";

const names = Object.keys(SUB_ACTIONS) as (keyof typeof SUB_ACTIONS)[];

export const communication = defineTool({
  name: "odoo_communication",
  title: "Notes, messages, activities",
  description:
    "Use a record's chatter. post_note is internal. send_message emails the recipients (default: the record's " +
    "customer) and its followers, after a person's approval. Also activities and followers.",
  input: {
    model: modelName,
    res_id: recordRef,
    sub_action: z.enum(names),
    body: z.string().max(100_000).optional().describe("Markdown"),
    subject: z.string().max(500).optional().describe("Or an activity's summary"),
    recipients: z.array(recordRef).max(50).optional().describe("Contacts. To follow, the default is this user"),
    user: recordRef.optional().describe("Who an activity is for. Default: this user"),
    due: z.string().max(40).optional(),
    activity_type: recordRef.optional().describe("e.g. Call. Default: to-do"),
    activity_id: z.int().positive().optional(),
    ...change,
  },
  destructive: false,
  // Notes, messages and activities add up, whatever came after them. Following is a state.
  effect: ({ sub_action }) => (sub_action === "follow" || sub_action === "unfollow" ? { kind: "follow" } : undefined),
  // A note is a write and a message a call, which layer B tells apart.
  access: ({ model }) => [{ model, operation: "write" }],
  alsoReads: ["res.partner", "res.users", "mail.activity", "mail.activity.type", "mail.notification"],
  follows: true,
  rawResults: true,
  async plan(request, { odoo }) {
    const model = await odoo.model(request.model);
    for (const name of [model.odooName, "mail.activity"]) odoo.guard.follow(name);
    const [[id, name] = [0, ""]] = await resolve(model, [request.res_id]);
    const { title, shown, ...steps } = await SUB_ACTIONS[request.sub_action].plan({ model, id, request });
    const values = toShown(shown).map((value) => ({ ...value, isMarkdown: ["Note", "Message"].includes(value.field) }));
    const records = [{ id, name, link: model.linkTo(id), values }];
    return {
      summary: `${title} ${model.name} ${name}`,
      records,
      subject: { model: model.odooName, ids: [id] },
      ...steps,
    };
  },
  async report(request, { plan, results }, { odoo }) {
    const model = await odoo.model(request.model);
    const id = plan.subject?.ids[0] ?? 0;
    return {
      ...(await SUB_ACTIONS[request.sub_action].report({ model, id, request }, results[0], plan.memo)),
      link: model.linkTo(id),
    };
  },
});
