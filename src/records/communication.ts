import { Failure } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import type { Named, Row } from "../odoo/session.ts";
import { linkedIds, postCall, requireChatter, scheduleCall, toHtml } from "./chatter.ts";
import { deliveryOf } from "./delivery.ts";
import type { Model } from "./model.ts";
import type { Plan } from "./plan.ts";
import { describeRecipients } from "./recipients.ts";
import { type Reference, resolve } from "./resolve.ts";
import { isPeriod, parseWhen, spansDays } from "./time.ts";

export type Request = {
  body?: string;
  subject?: string;
  recipients?: Reference[];
  user?: Reference;
  due?: string;
  activity_type?: Reference;
  activity_id?: number;
};

type Target = { model: Model; id: number; request: Request };
type Steps = Pick<Plan, "calls" | "memo"> & { title: string; shown: JsonObject };
type SubAction = {
  plan: (target: Target) => Promise<Steps>;
  report: (target: Target, result: unknown, memo: unknown) => Promise<JsonObject>;
};

function bodyOf({ body }: Request): string {
  if (body?.trim()) return body;
  throw new Failure("invalid", "body is missing or empty.", "Give the text, in Markdown.");
}

const postNote: SubAction = {
  async plan({ model, id, request }) {
    requireChatter(model, "message_ids");
    if (request.recipients)
      throw new Failure(
        "invalid",
        "A note is internal, and has no recipients.",
        "Use send_message, or leave them out.",
      );
    const body = bodyOf(request);
    const call = postCall(model, id, "mail.mt_note", body, request.subject ? { subject: request.subject } : {});
    return { title: "Log a note on", shown: { Subject: request.subject, Note: body }, calls: [call] };
  },
  report: async (_target, result) => ({ message_id: [result].flat()[0] }),
};

const sendMessage: SubAction = {
  async plan({ model, id, request }) {
    requireChatter(model, "message_ids");
    const body = bodyOf(request);
    const partners = await model.odoo.model("res.partner");
    const named = request.recipients
      ? (await resolve(partners, request.recipients)).map(([partner]) => partner)
      : await customerOf(model, id);
    const followers = (await followersOf(model, id)).filter(
      (partner) => partner !== model.odoo.user.partnerId && !named.includes(partner),
    );
    if (named.length + followers.length === 0)
      throw new Failure("invalid", "Nobody would get this message.", "Name recipients, or use post_note.");
    const shown = {
      To: (await describeRecipients(partners, named)).join("\n"),
      "And its followers": (await describeRecipients(partners, followers, { mustReach: false })).join("\n"),
      Subject: request.subject,
      Message: body,
    };
    const more = { partner_ids: named, ...(request.subject && { subject: request.subject }) };
    return { title: "Send a message about", shown, calls: [postCall(model, id, "mail.mt_comment", body, more)] };
  },
  async report({ model: { odoo } }, result) {
    const [message_id] = [result].flat();
    return { message_id, delivery: await deliveryOf(odoo, [message_id]) };
  },
};

const scheduleActivity: SubAction = {
  async plan({ model, id, request }) {
    requireChatter(model, "activity_ids");
    const { odoo } = model;
    const pick = async (name: string, reference?: Reference) =>
      reference === undefined ? undefined : (await resolve(await odoo.model(name), [reference]))[0];
    // Odoo would leave it unassigned.
    const user = (await pick("res.users", request.user)) ?? [odoo.user.id, odoo.user.name];
    const type = await pick("mail.activity.type", request.activity_type);
    const when = parseWhen(request.due ?? "today", odoo.now);
    const day = isPeriod(when) ? when.from : when.toPlainDate();
    if (spansDays(when)) throw new Failure("invalid", "due is not one day.", "Give a date.");
    const values = {
      ...(type && { activity_type_id: type[0] }),
      date_deadline: day.toString(),
      summary: request.subject ?? "",
      note: request.body ? toHtml(request.body) : "",
      user_id: user[0],
    };
    const shown = { For: user, Type: type, Due: day.toString(), Summary: request.subject, Note: request.body };
    const memo = { before: await linkedIds(model, id, "activity_ids"), user, due: day.toString() };
    return {
      title: "Schedule an activity on",
      shown,
      calls: [await scheduleCall(model, id, values)],
      memo,
    };
  },
  async report({ model, id }, _result, memo) {
    const { before, ...facts } = memo as { before: number[] };
    return {
      activity_id: (await linkedIds(model, id, "activity_ids")).find((activity) => !before.includes(activity)),
      ...facts,
    };
  },
};

const completeActivity: SubAction = {
  async plan({ model, id, request }) {
    requireChatter(model, "activity_ids");
    const activities = await model.odoo.model("mail.activity");
    const open = await activities.read<Row[]>("read", {
      ids: await linkedIds(model, id, "activity_ids"),
      args: [["display_name", "user_id"]],
    });
    const wanted = request.subject?.toLowerCase();
    const [activity, another] = open.filter(
      (row) =>
        (request.activity_id ?? row.id) === row.id && (!wanted || String(row.display_name).toLowerCase() === wanted),
    );
    if (!activity || another) {
      const choices = open.map((row) => `${row.id} (${row.display_name}, for ${(row.user_id as Named)[1]})`).join(", ");
      const message = another ? "This record has several open activities." : "This record has no such open activity.";
      throw new Failure(
        "invalid",
        message,
        choices ? `Pass one as activity_id: ${choices}.` : "There is nothing to complete.",
      );
    }
    const call = activities.call("action_feedback", {
      ids: [activity.id],
      kwargs: { feedback: request.body ?? false },
    });
    return {
      title: `Complete "${activity.display_name}" on`,
      shown: { Feedback: request.body },
      calls: [call],
      memo: activity.id,
    };
  },
  report: async (_target, _result, memo) => ({ completed_activity_id: memo }),
};

function following(method: string, title: string): SubAction {
  return {
    async plan({ model, id, request: { recipients } }) {
      requireChatter(model, "message_ids");
      const { odoo } = model;
      const people: Named[] = recipients
        ? await resolve(await odoo.model("res.partner"), recipients)
        : [[odoo.user.partnerId, odoo.user.name]];
      const call = model.call(method, { ids: [id], kwargs: { partner_ids: people.map(([partner]) => partner) } });
      return { title, shown: { Who: people }, calls: [call] };
    },
    report: async ({ model, id }) => ({ followers: await describeFollowers(model, id) }),
  };
}

export async function describeFollowers(model: Model, id: number): Promise<string[]> {
  const partners = await model.odoo.model("res.partner");
  return describeRecipients(partners, await followersOf(model, id), { mustReach: false });
}

function followersOf(model: Model, id: number): Promise<number[]> {
  return linkedIds(model, id, "message_partner_ids");
}

async function customerOf(model: Model, id: number): Promise<number[]> {
  if (model.name === "res.partner") return [id];
  return model.find("partner_id")?.relation === "res.partner"
    ? ((await linkedIds(model, id, "partner_id")) || []).slice(0, 1)
    : [];
}

export const SUB_ACTIONS = {
  post_note: postNote,
  send_message: sendMessage,
  schedule_activity: scheduleActivity,
  complete_activity: completeActivity,
  follow: following("message_subscribe", "Add followers to"),
  unfollow: following("message_unsubscribe", "Remove followers from"),
};
