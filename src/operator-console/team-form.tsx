import { useContext } from "hono/jsx";
import { planTenant } from "../admin/create-tenant.ts";
import { type Env, isLocal } from "../env.ts";
import { Failure, fromBody } from "../failure.ts";
import { parseAddress } from "../odoo/address.ts";
import type { Fields } from "../pages/browser.ts";
import { FormState, Input, TextArea } from "../pages/form.tsx";
import { type Advice, blaming, lines, mistake, mistakesIn, parseForm } from "../pages/form-input.ts";
import { describeVersion } from "../pages/odoo-version.ts";
import { ProfileChoice } from "../pages/profiles.tsx";
import type { Probe } from "../tenant/provision.ts";
import { newTenant, type Settings, type SettingsPatch, settingsPatch } from "../tenant/settings.ts";

const RARE_FIELDS = ["db", "admins", "headers"];

export const TEAM_ADVICE: Advice = {
  slug: "cannot be a short name. Use 1 to 63 lower-case letters, digits and hyphens, with no hyphen at either end.",
  db: "is not a database name. Give it as Odoo shows it: at most 100 characters, with no space or accent.",
  headers(issue) {
    if (issue.code === "custom") return "has too many headers. Keep at most 20.";
    if (issue.code !== "invalid_key")
      return "has a value that a header cannot carry. Use at most 4,000 ASCII characters.";
    return issue.issues.some(({ code }) => code === "custom")
      ? "is a header that the gateway sets itself. Remove its line."
      : "is not a header's name. Use only letters, digits and hyphens before the colon.";
  },
};

/** A new team, as the operator and an invited admin both describe it. */
export function TeamFields({ offersFull }: { offersFull: boolean }) {
  const sent = useContext(FormState);
  const isNeeded = RARE_FIELDS.some((name) => sent?.typed.get(name) || mistakesIn(sent?.error).has(name));
  return (
    <>
      <AddressField hint="Open Odoo, and paste whatever is in the browser's address bar." />
      <Input
        name="slug"
        label="Short name (slug)"
        hint="Lower-case letters, digits and hyphens. It becomes part of the connector URL, for good."
        required
        maxlength={63}
      />
      <ProfileChoice offersFull={offersFull} />
      <details open={isNeeded}>
        <summary>Database, admins and proxy</summary>
        <Input name="db" label="Database" hint="Only if it cannot be worked out from the address." />
        <TextArea name="admins" label="Team admins" hint="One login a line, besides Odoo's administrators." rows={2} />
        <HeadersField hint="For a proxy or tunnel before Odoo." />
      </details>
    </>
  );
}

/** A proxy's password in the address is not shown again, and the field says so. */
export function AddressField({ hint, value }: { hint: string; value?: string }) {
  const sent = useContext(FormState);
  const typed = sent?.typed.get("url") ?? "";
  const shown = typed.replace(/^(\s*[a-z]+:\/\/)?[^/?#]*@/i, "$1");
  return (
    <FormState.Provider value={sent && { ...sent, typed: new URLSearchParams({ url: shown }) }}>
      <Input
        name="url"
        label="Odoo address"
        hint={shown === typed ? hint : "Type the user and password before the host name again."}
        value={value}
        inputmode="url"
        required
      />
    </FormState.Provider>
  );
}

export function HeadersField({ hint }: { hint: string }) {
  const format = 'One "Name: value" a line. They are stored encrypted, and never shown again.';
  return <TextArea name="headers" label="Proxy headers" hint={`${hint} ${format}`} rows={2} isSecret />;
}

/** The fields that say where Odoo is. One that is empty is left out. */
export function readAddress(field: Fields) {
  const headers = lines(field("headers")).map((line, index) => {
    const [, name, value] = /^([^:]+):(.*)$/.exec(line) ?? [];
    if (name && value) return [name.trim(), value.trim()];
    throw mistake("headers", `Line ${index + 1} is not a header.`, 'Write it as "Name: value".');
  });
  return {
    url: field("url"),
    ...(field("db").trim() && { db: field("db") }),
    ...(headers.length > 0 && { headers: Object.fromEntries(headers) }),
  };
}

/** Runs a task that looks for Odoo. Its failure is shown beside the address or the database, in the form's words. */
export function tryAddress<T>(env: Env, { url = "", db }: SettingsPatch, task: () => Promise<T>): Promise<T> {
  return blaming(
    ({ place }) => place ?? "url",
    async () => {
      const named = db ?? parseAddress(url, { allowLoopback: isLocal(env) }).db;
      if (!settingsPatch.safeParse({ db: named }).success) {
        const fix = "Take it out of the address, or fill in Database.";
        throw mistake("url", 'What follows "db=" in this address is not a database name.', fix);
      }
      return task().catch((error: unknown) => {
        if (!(error instanceof Failure)) throw error;
        throw fromBody({ ...error.toJSON(), fix: error.fix.replace(/^Set db\b/, "Set Database") });
      });
    },
  );
}

/** Stores nothing, and refuses an Odoo that does not answer: only the operator could correct the address later. */
export async function planTeam(env: Env, field: Fields) {
  const typed = { slug: field("slug").trim(), profile: field("profile"), admins: lines(field("admins")) };
  const request = parseForm(newTenant, { ...readAddress(field), ...typed }, TEAM_ADVICE);
  return tryAddress(env, request, async () => {
    const { settings, probe } = await planTenant(env, request);
    if (probe?.problem) throw fromBody(probe.problem);
    return { settings, found: describeFound(settings, probe) };
  });
}

function describeFound({ url, db }: Settings, probe?: Probe): string {
  return `Found ${describeVersion(probe?.version)} at ${url}, with the database ${db}.`;
}
