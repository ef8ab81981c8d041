import { Action, Choice, Form, Group, Submit } from "../../pages/form.tsx";
import { parseForm } from "../../pages/form-input.ts";
import { describeVersion } from "../../pages/odoo-version.ts";
import { Badge, Facts, Section } from "../../pages/parts.tsx";
import { ProfileChoice } from "../../pages/profiles.tsx";
import type { Screen } from "../../pages/screen.tsx";
import { settingsPatch } from "../../tenant/settings.ts";
import type { AdminVisit } from "../visit.tsx";

export const settings: Screen<AdminVisit> = {
  path: "/settings",
  title: "Settings",
  view({ team }) {
    const { enabled, readonly, profile, allow_passwords, url, db } = team.settings;
    return (
      <>
        <p>
          The connector is <Badge tone={enabled ? "good" : "bad"}>{enabled ? "On" : "Off"}</Badge>. While it is off,
          every tool call is refused, and only team admins can sign in. Connections are kept.
        </p>
        <div class="buttons">
          <Action action="switch" values={{ to: enabled ? "off" : "on" }} look={enabled ? "danger" : "main"}>
            {enabled ? "Switch off" : "Switch on"}
          </Action>
        </div>
        <Section title="What assistants may do">
          <Form action="save">
            <ProfileChoice value={profile} offersFull={profile === "full"} />
            <Group name="options" label="Options">
              <Choice
                name="readonly"
                label="Read-only mode"
                hint="Refuses every change for now, whatever the profile and policy say."
                checked={readonly}
              />
              <Choice
                name="allow_passwords"
                label="Let people sign in with a password"
                hint="A key is safer: it can be deleted on its own, and does not open Odoo's website."
                checked={allow_passwords}
              />
            </Group>
            <Submit>Save</Submit>
          </Form>
        </Section>
        <Section title="Odoo">
          <Facts facts={{ Address: url, Database: db, Version: describeVersion(team.site.knownVersion) }} />
          <p class="soft">Only the gateway's operator can change these.</p>
        </Section>
      </>
    );
  },
  actions: {
    async switch({ update }, field) {
      const enabled = field("to") === "on";
      await update(() => ({ enabled }));
      return { say: `The connector is switched ${enabled ? "on" : "off"}.` };
    },
    async save({ update }, field) {
      const switches = { readonly: field.all.has("readonly"), allow_passwords: field.all.has("allow_passwords") };
      await update(() => parseForm(settingsPatch, { profile: field("profile"), ...switches }));
      return { say: "The settings are saved." };
    },
  },
};
