import { Failure } from "../failure.ts";
import { fieldOf } from "../odoo/schema.ts";
import type { Call, Connection } from "./call.ts";
import { approvalUrl } from "./history.ts";

const MAX_ADMINS = 5;

/**
 * Gives the team's admins a to-do in Odoo, on the requester's own contact, and says how that went.
 * The gateway does this itself: the text is fixed, and holds nothing that the caller wrote.
 */
export async function tellAdmins(call: Call, { session, odoo }: Connection, id: string): Promise<string> {
  const needs = "A team admin other than this user must decide.";
  let told = 0;
  try {
    const [, group] = await session.call<[string, number]>({
      model: "ir.model.data",
      method: "check_object_reference",
      args: ["base", "group_system"],
    });
    const users = await session.schema("res.users", odoo.user.lang);
    const groups = ["all_group_ids", "group_ids", "groups_id"].find((name) => fieldOf(users, name));
    const domain = [
      ["id", "!=", odoo.user.id],
      "|",
      [groups, "in", [group]],
      ["login", "in", call.team.settings.admins],
    ];
    const admins = await session.call<number[]>({
      model: "res.users",
      method: "search",
      args: [domain, 0, MAX_ADMINS, "id"],
    });
    const url = approvalUrl(call, id);
    for (const user_id of admins) {
      const kwargs = {
        summary: "Approve or reject a change that an assistant asked for",
        note: `<p><a href="${url}">${url}</a></p>`,
        user_id,
      };
      await session.call({
        model: "res.partner",
        method: "activity_schedule",
        ids: [odoo.user.partnerId],
        args: ["mail.mail_activity_data_todo"],
        kwargs,
      });
      told += 1;
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
  return told > 0
    ? `${needs} The admins have an activity in Odoo with the link.`
    : `${needs} Send one the link: Odoo did not let this user give them an activity.`;
}
