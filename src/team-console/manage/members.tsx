import { Action, Form, Submit, TextArea } from "../../pages/form.tsx";
import { lines, parseForm } from "../../pages/form-input.ts";
import { counted, Section } from "../../pages/parts.tsx";
import type { Screen } from "../../pages/screen.tsx";
import { settingsPatch } from "../../tenant/settings.ts";
import { afterRevoking, GrantsTable, revokeOneOf } from "../grants-table.tsx";
import type { AdminVisit } from "../visit.tsx";

export const members: Screen<AdminVisit> = {
  path: "/members",
  title: "Members",
  view: ({ team, viewer }) => (
    <>
      <p>
        Everyone who has connected. Any internal user of your Odoo can, and can again after you revoke: to keep someone
        out, archive their user in Odoo.
      </p>
      {[...Map.groupBy(team.grants.list(), ({ uid }) => uid)].map(([uid, grants]) => {
        const login = grants.at(-1)?.login ?? "";
        return (
          <Section title={login}>
            <GrantsTable grants={grants} viewer={viewer} empty="" />
            {grants.length > 1 && (
              <div class="buttons">
                <Action action="revoke-all" values={{ uid: String(uid) }} about={`of ${login}`} look="danger">
                  Revoke all
                </Action>
              </div>
            )}
          </Section>
        );
      })}
      <Section title="Team admins">
        <Form action="admins">
          <TextArea
            name="admins"
            label="Besides Odoo's administrators"
            hint="One Odoo login a line. They can change everything under Team, and approve anyone's changes."
            value={team.settings.admins.join("\n")}
          />
          <Submit>Save</Submit>
        </Form>
      </Section>
    </>
  ),
  actions: {
    revoke: (visit, field) => revokeOneOf(visit.team.grants.list(), visit, field),
    "revoke-all"(visit, field) {
      const { team, viewer } = visit;
      const grants = team.grants.list().filter(({ uid }) => String(uid) === field("uid"));
      for (const { id } of grants) team.revoke(id, viewer.login);
      return afterRevoking(visit, `Revoked ${counted(grants.length, "connection")}.`);
    },
    async admins({ update }, field) {
      await update(() => parseForm(settingsPatch, { admins: lines(field("admins")) }));
      return { say: "The team admins are saved." };
    },
  },
};
