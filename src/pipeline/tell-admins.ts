import { Failure } from "../failure.ts";
import { fieldOf } from "../odoo/schema.ts";
import type { Verdict } from "../policy/verdict.ts";
import type { Grant } from "../store/grants.ts";
import type { HeldRequest, Team } from "../tenant/team.ts";
import type { Call, Connection } from "./call.ts";
import { approvalUrl } from "./history.ts";

const MAX_ADMINS = 5;
const SUMMARY = "Approve or reject a change that an assistant asked for";
const RELEASE_MS = 10_000;

/** Among a request's holds, it says that the admins were told. */
export const SECOND_PERSON: Verdict = {
  verdict: "approve",
  rule: "approval.second_person",
  why: "This team's policy has a second person decide.",
  remedy: "Send the link to a team admin.",
};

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
        summary: SUMMARY,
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

/**
 * Takes the to-dos back once nothing is left to decide. Odoo lets their maker do that. If the requester's connection
 * is gone, `decider` tries. The decision stands whatever Odoo says.
 */
export async function releaseAdmins(team: Team, id: string, { holds }: HeldRequest, decider?: Grant): Promise<void> {
  const change = team.changes.get(id);
  if (!change || !holds.some(({ rule }) => rule === SECOND_PERSON.rule)) return;
  const grant = [team.grants.get(change.grant_id), decider].find((one) => one?.sealed_secret);
  if (!grant || !team.settings.enabled || team.settings.suspended) return;
  try {
    const session = team.session(grant, Date.now() + RELEASE_MS);
    const domain = [
      ["res_model", "=", "res.partner"],
      ["create_uid", "=", change.uid],
      ["summary", "=", SUMMARY],
      ["note", "like", id],
    ];
    const ids = await session.call<number[]>({ model: "mail.activity", method: "search", args: [domain] });
    if (ids.length > 0) await session.call({ model: "mail.activity", method: "unlink", ids });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
}
