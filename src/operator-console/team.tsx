import { deleteTenant } from "../admin/delete-tenant.ts";
import { Failure, settle, unwrap } from "../failure.ts";
import { findTenant } from "../find-tenant.ts";
import { Action, Choice, Form, Group, Input, Submit, TextArea } from "../pages/form.tsx";
import { lines, mistake, parseForm } from "../pages/form-input.ts";
import { describeVersion } from "../pages/odoo-version.ts";
import { Problem } from "../pages/page.tsx";
import { Copyable, count, counted, Facts, Section } from "../pages/parts.tsx";
import { ProfileChoice } from "../pages/profiles.tsx";
import type { Screen } from "../pages/screen.tsx";
import { listTenants } from "../store/registry.ts";
import type { TenantHealth } from "../tenant/health.ts";
import { type SettingsPatch, settingsPatch } from "../tenant/settings.ts";
import { tenantUrls } from "../urls.ts";
import { HealthBadge, healthOf, Use } from "./health.tsx";
import { AddressField, HeadersField, readAddress, TEAM_ADVICE, tryAddress } from "./team-form.tsx";
import type { GatewayVisit } from "./visit.tsx";

const MAX_LISTED = 1000;
/** Each takes two of the subrequests that a Worker is allowed. */
const MAX_COPIES = 100;

const slugOf = ({ c }: GatewayVisit) => c.req.param("slug") ?? "";

async function update({ env }: GatewayVisit, slug: string, patch: SettingsPatch) {
  return unwrap(await (await findTenant(env, slug)).update(patch, { mustAnswer: true }));
}

export const team: Screen<GatewayVisit> = {
  path: "/teams/:slug",
  title: slugOf,
  async view(visit) {
    const slug = slugOf(visit);
    const health = await healthOf(await findTenant(visit.env, slug));
    const all = await listTenants(visit.env.DB, "", MAX_LISTED);
    const others = all.map((row) => row.slug).filter((other) => other !== slug);
    return (
      <>
        {"error" in health ? (
          <Problem error={health.error} />
        ) : (
          <Team health={health.value} origin={visit.origin} others={others} />
        )}
        <Section title="Delete">
          <Form action="delete">
            <p>Erases the team's connections, keys, files and audit for good. Its name cannot be used again.</p>
            <Input name="confirm" label={`Type ${slug} to confirm`} required />
            <Submit look="danger">Delete team</Submit>
          </Form>
        </Section>
      </>
    );
  },
  actions: {
    async suspend(visit, field) {
      const suspended = field("to") === "suspended";
      await update(visit, slugOf(visit), { suspended });
      return { say: suspended ? "The team is suspended." : "The team is resumed." };
    },
    async save(visit, field) {
      const patch = parseForm(settingsPatch, { profile: field("profile"), admins: lines(field("admins")) });
      await update(visit, slugOf(visit), patch);
      return { say: "The settings are saved." };
    },
    async copy(visit, field) {
      const targets = field.all.getAll("target");
      if (targets.length === 0 || targets.length > MAX_COPIES) {
        throw mistake(
          "target",
          `Nothing was copied, as ${targets.length > 0 ? "too many teams are" : "no team is"} ticked.`,
          `Choose 1 to ${MAX_COPIES}.`,
        );
      }
      const { policy } = unwrap(await (await findTenant(visit.env, slugOf(visit))).settings());
      const copies = await Promise.all(targets.map((slug) => settle(() => update(visit, slug, { policy }))));
      const failed = copies.flatMap((copy, index) =>
        "error" in copy ? `${targets[index]}: ${copy.error.message}` : [],
      );
      const copied = `The policy is copied to ${counted(targets.length - failed.length, "team")}`;
      if (failed.length > 0) throw new Failure("invalid", `${copied}, and not to these.`, failed.join(" "));
      const unchecked = copies.filter((copy) => "value" in copy && copy.value.policy_warning).length;
      const warning = ` Its names could not be checked in ${count(unchecked)} of them: each team's Policy page marks any that its Odoo lacks.`;
      return { say: `${copied}.${unchecked > 0 ? warning : ""}` };
    },
    async move(visit, field) {
      const patch = parseForm(settingsPatch, readAddress(field), TEAM_ADVICE);
      const { url, db } = await tryAddress(visit.env, patch, () => update(visit, slugOf(visit), patch));
      return { say: `Saved: ${url}, with the database ${db}.` };
    },
    async delete(visit, field) {
      const slug = slugOf(visit);
      if (field("confirm").trim() !== slug)
        throw mistake("confirm", `That is not ${slug}, so nothing was deleted.`, "Type the name exactly.");
      await deleteTenant(visit.env, slug);
      return { say: `${slug} is deleted.`, to: "/admin" };
    },
  },
};

function Team({ health, origin, others }: { health: TenantHealth; origin: string; others: string[] }) {
  const { slug, url, db, suspended, profile, admins, headers } = health.settings;
  const { issuer, connector } = tenantUrls(origin, slug);
  return (
    <>
      <Problem error={health.odoo.problem} />
      <Facts
        facts={{
          Health: <HealthBadge health={{ value: health }} />,
          Address: url,
          Database: db,
          Version: describeVersion(health.odoo.version),
          Use: <Use health={health} />,
          "Team console": <a href={`${issuer}/`}>{issuer}/</a>,
        }}
      />
      <p>Send the team its console's address, or this connector URL:</p>
      <Copyable text={connector} what="the connector URL" />
      <Section title="Profile and admins">
        <Form action="save">
          <ProfileChoice value={profile} offersFull />
          <TextArea
            name="admins"
            label="Team admins"
            hint="One login a line, besides Odoo's administrators."
            value={admins.join("\n")}
            rows={2}
          />
          <Submit>Save</Submit>
        </Form>
      </Section>
      {others.length > 0 && (
        <Section title="Copy the policy">
          <Form action="copy">
            <Group name="target" label="To these teams" hint="It replaces their own rules. Their profiles stay.">
              <div class="columns">
                {others.map((other) => (
                  <Choice name="target" value={other} label={other} />
                ))}
              </div>
            </Group>
            <Submit>Copy policy</Submit>
          </Form>
        </Section>
      )}
      <Section title="Change the address">
        <Form action="move">
          <p>Another address or database ends every connection, and erases all but the settings, apps and audit.</p>
          <AddressField hint="Any address from the browser's bar." value={url} />
          <Input name="db" label="Database" hint="Empty keeps it, or works it out for a new address." />
          <HeadersField hint={`Now: ${headers.join(", ") || "none"}. Empty keeps them, unless the address changes.`} />
          <Submit look="danger">Change address</Submit>
        </Form>
      </Section>
      <Section title="Suspend">
        <p>A suspended team keeps its data. Its calls, sign-ins and pages are refused until you resume it.</p>
        <div class="buttons">
          <Action
            action="suspend"
            values={{ to: suspended ? "resumed" : "suspended" }}
            look={suspended ? "main" : "danger"}
          >
            {suspended ? "Resume" : "Suspend"}
          </Action>
        </div>
      </Section>
    </>
  );
}
