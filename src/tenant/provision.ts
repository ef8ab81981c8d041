import { HOUR_MS } from "../clock.ts";
import { Failure, type FailureBody } from "../failure.ts";
import { parseInput } from "../input.ts";
import { parseAddress } from "../odoo/address.ts";
import type { Version } from "../odoo/compat/version.ts";
import { detectVersion, listDatabases } from "../odoo/site.ts";
import type { Origin } from "../odoo/transport/exchange.ts";
import { loadPolicy } from "../policy/document.ts";
import type { Keyring } from "../secrets.ts";
import { TOOL_NAMES } from "../tools/registry.ts";
import { chooseAmong, unlistedDatabase } from "./databases.ts";
import { type Settings, type SettingsPatch, settingsPatch } from "./settings.ts";

const PROBE_MS = 8000;

/** What answered at the tenant's address when it was saved. */
export type Probe = { version?: Version; problem?: FailureBody };

export function openHeaders(keyring: Keyring, { sealed_headers, slug }: Settings): Record<string, string> {
  return sealed_headers ? JSON.parse(keyring.open(sealed_headers, `${slug}/headers`)) : {};
}

/** The settings with the patch applied. Throws, and changes nothing, if any of it is invalid. */
export async function applyPatch(
  current: Settings,
  patch: SettingsPatch,
  { keyring, allowLoopback }: { keyring: Keyring; allowLoopback: boolean },
): Promise<{ settings: Settings; probe?: Probe }> {
  const { url: typedUrl, db: typedDb, headers: typedHeaders, dcr, ...plain } = patch;
  const settings = { ...current, ...plain };
  if (dcr !== undefined) settings.dcr_until = dcr ? Date.now() + HOUR_MS : 0;
  if ("policy" in patch || current.url === "") loadPolicy(settings, TOOL_NAMES);
  if (typedUrl === undefined && typedDb === undefined && typedHeaders === undefined) return { settings };

  const address = typedUrl === undefined ? { url: current.url } : parseAddress(typedUrl, { allowLoopback });
  const moved = address.url !== current.url;
  // One host's proxy credentials are never sent to another.
  const given = typedHeaders === undefined && !moved ? openHeaders(keyring, current) : (typedHeaders ?? {});
  const headers = Object.fromEntries(Object.entries(given).map(([name, value]) => [name.toLowerCase(), value]));
  if (address.authorization) headers.authorization = address.authorization;
  const namedDb = typedDb ?? parseInput(settingsPatch, { db: address.db }).db;
  const { db, probe } = await look({ url: address.url, headers }, namedDb ?? (moved ? undefined : current.db));
  const hasHeaders = Object.keys(headers).length > 0;
  const sealed_headers = hasHeaders ? keyring.seal(JSON.stringify(headers), `${settings.slug}/headers`) : null;
  return { settings: { ...settings, url: address.url, db, sealed_headers }, probe };
}

/** An Odoo that does not answer yet is no obstacle, unless its database has to be found. */
async function look(origin: Origin, knownDb: string | undefined): Promise<{ db: string; probe: Probe }> {
  const deadline = Date.now() + PROBE_MS;
  let version: Version;
  try {
    version = await detectVersion(origin, deadline);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (!knownDb) throw new Failure("invalid", error.message, error.fix);
    return { db: knownDb, probe: { problem: error.toJSON() } };
  }
  const databases = await listDatabases(origin, deadline);
  if (knownDb) return { db: knownDb, probe: { version, problem: unlistedDatabase(knownDb, databases)?.toJSON() } };
  const hosted = /^([^.]+)\.odoo\.com$/.exec(new URL(origin.url).hostname)?.[1];
  const db = databases?.length === 1 ? databases[0] : version.deployment === "online" ? hosted : undefined;
  if (db) return { db, probe: { version } };
  const fix = databases?.length
    ? chooseAmong(databases)
    : "Set db. Odoo shows it beside your name in developer mode; on Odoo Online it is the subdomain.";
  throw new Failure("invalid", "The database cannot be worked out from this address.", fix, { place: "db" });
}
