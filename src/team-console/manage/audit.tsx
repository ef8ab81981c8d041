import type { Context } from "hono";
import { verifyWhole } from "../../audit/chain.ts";
import { callsByDay } from "../../audit/daily.ts";
import type { AuditEntry, AuditEvent } from "../../audit/entry.ts";
import { auditQuery, searchAudit } from "../../audit/search.ts";
import { Failure, settle, unwrap } from "../../failure.ts";
import { downloadHeaders } from "../../files/transfer.ts";
import { findTenant } from "../../find-tenant.ts";
import { Action, FormState, Input, Select } from "../../pages/form.tsx";
import { parseForm } from "../../pages/form-input.ts";
import { Problem } from "../../pages/page.tsx";
import { Badge, count, Section, Table, Time, type Tone } from "../../pages/parts.tsx";
import type { Screen } from "../../pages/screen.tsx";
import type { SettingsPatch } from "../../tenant/settings.ts";
import type { AdminVisit } from "../visit.tsx";
import { auditCsv } from "./audit-download.ts";
import { Plot } from "./plot.tsx";

const FILE = "audit.csv";
const PAGE = 50;
const EVENTS: Record<AuditEvent["event"], string> = {
  call: "Tool call",
  approval: "Approval",
  sign_in: "Sign-in",
  revocation: "Revocation",
  settings: "Settings",
};
const STATUSES: Record<AuditEvent["status"], string> = {
  ok: "OK",
  held: "Held",
  rejected: "Rejected",
  replayed: "Replayed",
  refused: "Refused",
  error: "Failed",
  rate_limited: "Rate limited",
  unknown_outcome: "Outcome unknown",
};
/** What the console calls each thing that a settings entry can name. */
const CHANGED = new Map<string, string>(
  Object.entries({
    url: "Odoo address",
    db: "Database",
    enabled: "Connector on or off",
    suspended: "Suspension",
    readonly: "Read-only mode",
    profile: "Profile",
    policy: "Policy",
    admins: "Team admins",
    allow_passwords: "Sign-in with a password",
    headers: "Proxy headers",
    transport: "Transport",
    concurrency: "Calls at once",
    rate_limit: "Rate limit",
    timeout_s: "Timeout",
    clients: "Apps that need no registration",
    dcr: "Registration window",
    custom_tools: "Custom tools",
    audit_retention_days: "Audit retention",
    registered_clients: "Registered apps",
    key: "Own key",
  } satisfies Record<keyof SettingsPatch | "registered_clients" | "key", string>),
);
const TONES: Partial<Record<string, Tone>> = { ok: "good", held: "waiting", rejected: "plain", replayed: "plain" };

export const audit: Screen<AdminVisit> = {
  path: "/audit",
  title: "Audit",
  async view({ c, team, home }) {
    const { slug, audit_retention_days } = team.settings;
    const path = `${home}admin/audit`;
    await team.audit.copy();
    const days = await callsByDay(team.env.DB, slug, team.audit.copiedUpTo, team.memory);
    const filters = filtersOf(c);
    const found = await settle(() => searchAudit(team.env.DB, slug, queryOf(c)));
    const error = "error" in found ? found.error : undefined;
    const older = "value" in found && found.value.next_after;
    return (
      <>
        <Plot days={days.slice(-audit_retention_days)} />
        <Section title="Verify">
          <p>Each entry is chained to the one before, so one that was changed or removed is found.</p>
          <div class="buttons">
            <Action action="verify">Verify the chain</Action>
          </div>
        </Section>
        <Section title="Entries" id="entries">
          <p>Who did what, never with which values. Entries are kept for {audit_retention_days} days.</p>
          <Problem error={error} />
          <form action={`${path}#entries`}>
            <FormState.Provider value={{ typed: new URLSearchParams(filters), error }}>
              <div class="row">
                <Select name="event" label="Event" options={{ "": "Any", ...EVENTS }} />
                <Select name="status" label="Status" options={{ "": "Any", ...STATUSES }} />
                <Input name="user" label="Login" />
                <Input name="tool" label="Tool" />
              </div>
              <div class="row">
                <Input name="model" label="Model" />
                <Input name="change_id" label="Change ID" />
                <Input name="since" label="From" type="date" />
                <Input name="until" label="Before" type="date" />
              </div>
            </FormState.Provider>
            <div class="buttons">
              <button type="submit" class="main">
                Filter
              </button>
              <button type="submit" formaction={`${path}/${FILE}`}>
                Download CSV
              </button>
            </div>
          </form>
          {"value" in found && <Entries entries={found.value.entries} />}
          {older && (
            <div class="buttons">
              <a class="button" href={`${path}?${new URLSearchParams({ ...filters, after: String(older) })}#entries`}>
                Older entries
              </a>
            </div>
          )}
        </Section>
      </>
    );
  },
  actions: {
    async verify({ team }) {
      // A long audit takes more queries than one invocation may make, so the object calls itself for each part.
      const tenant = await findTenant(team.env, team.settings.slug);
      const { entries, broken } = await verifyWhole(async (from) => unwrap(await tenant.verifyAudit(from)));
      if (!broken) return { say: `The audit is intact: all ${count(entries)} entries verify.` };
      const message = `The audit has been altered: entry ${broken.seq} is ${broken.problem}.`;
      throw new Failure("invalid", message, "Tell the gateway's operator.", { status: 409 });
    },
  },
  downloads: {
    async [FILE]({ c, team }) {
      const query = queryOf(c);
      const { slug } = team.settings;
      await team.audit.copy();
      return new Response(await auditCsv(team.env.DB, slug, query), { headers: downloadHeaders(`${slug}-${FILE}`) });
    },
  },
};

/** A form sends its empty fields too. */
function filtersOf(c: Context): Record<string, string> {
  const given = Object.entries(c.req.query()).map(([name, value]) => [name, value?.trim() ?? ""] as const);
  return Object.fromEntries(given.filter(([, value]) => value));
}

function queryOf(c: Context) {
  const day = "is not a date. Give one such as 2027-01-31.";
  return parseForm(auditQuery, { ...filtersOf(c), order: "newest", limit: PAGE }, { since: day, until: day });
}

/** Wraps only after a dot. */
function Dotted({ name }: { name: string }) {
  return (
    <small class="dotted">
      {name.split(/(?<=\.)/).map((part) => (
        <>
          {part}
          <wbr />
        </>
      ))}
    </small>
  );
}

/** An entry that was altered in the database may lack anything, and must still be listed. */
function Entries({ entries }: { entries: Partial<AuditEntry>[] }) {
  const list = <T,>(items: T[] | undefined) => (Array.isArray(items) ? items : []);
  return (
    <Table
      rows={entries}
      empty="No entry matches."
      columns={{
        When: ({ seq, time = "" }) => (
          <>
            {Date.parse(time) ? <Time at={time} /> : "Unreadable"} <small>Entry {seq}</small>
          </>
        ),
        Who: ({ user, client }) => (
          <>
            {String(user ?? "Not signed in")} {client && <small>{String(client)}</small>}
          </>
        ),
        What: ({ event, tool, access, changed, requester, ids, change_id }) => (
          <>
            {[event !== "call" || !tool ? event && EVENTS[event] : "", tool].filter(Boolean).join(": ")}
            <small>
              {[
                ...list(access).map((one) => `${one?.method ?? one?.operation} ${one?.model}`),
                ...list(changed).map((name) => CHANGED.get(name) ?? name),
                list(ids).length > 0 && `ids ${list(ids).slice(0, 5).join(", ")}${list(ids).length > 5 ? "…" : ""}`,
                requester && `asked by ${requester}`,
                change_id && `change ${change_id}`,
              ]
                .filter(Boolean)
                .join(" · ")}
            </small>
          </>
        ),
        Status: ({ status, rule, error }) => (
          <>
            <Badge tone={TONES[status ?? ""] ?? "bad"}>{(status && STATUSES[status]) ?? "Unreadable"}</Badge>
            {status !== "ok" && <Dotted name={String((status === "error" ? error : (rule ?? error)) ?? "")} />}
          </>
        ),
      }}
    />
  );
}
