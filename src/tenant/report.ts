import { countCalls } from "../audit/usage.ts";
import { GATEWAY_VERSION } from "../gateway-version.ts";
import { openHeaders } from "./provision.ts";
import type { Team } from "./team.ts";

/** The settings as the operator sees them. Of the headers, only the names. */
export function showSettings(team: Team) {
  const { sealed_headers: _headers, sealed_audit_key: _key, dcr_until, ...plain } = team.settings;
  const dcr = dcr_until > Date.now();
  return {
    ...plain,
    concurrency: team.concurrency,
    headers: Object.keys(openHeaders(team.keyring, team.settings)),
    dcr,
    dcr_until: dcr ? new Date(dcr_until).toISOString() : undefined,
    policy_digest: team.policyFor().digest,
  };
}

const REPORTED = [
  "enabled",
  "suspended",
  "readonly",
  "profile",
  "transport",
  "concurrency",
  "rate_limit",
  "timeout_s",
  "allow_passwords",
  "dcr",
] as const;

/** Safe to send to whoever helps: it names no address, database, person or record, and never contacts Odoo. */
export async function supportReport(team: Team) {
  const shown = showSettings(team);
  const grants = team.grants.list();
  await team.audit.copy();
  return {
    gateway_version: GATEWAY_VERSION,
    odoo: team.site.knownVersion ?? null,
    transport_in_use: team.memory.get("transport/key") ?? team.memory.get("transport/password") ?? null,
    settings: Object.fromEntries(REPORTED.map((name) => [name, shown[name]])),
    policy: { digest: shown.policy_digest, loads: !team.isLocked },
    connections: { live: grants.length, with_refused_key: grants.filter(({ sealed_secret }) => !sealed_secret).length },
    approvals_waiting: team.changes.open("pending").length,
    calls: await countCalls(team.env.DB, team.settings.slug),
    events: await team.diagnostics.recent(),
  };
}
