import { resolve } from "node:path";
import { portFromEnv } from "../../src/cli/process/ports.ts";

export const versions = [19, 14] as const;
export type Version = (typeof versions)[number];

export const databaseUser = "odoo";

export const stateDir = () => resolve(process.env.ODOO_STATE_DIR || "/var/tmp/odoo-edge-mcp");
export const statePath = (...parts: string[]) => resolve(stateDir(), ...parts);

export const postgresPort = () => portFromEnv("ODOO_BASE_PORT", 28000, 65535 - Math.max(...versions));
export const lockPort = () => postgresPort() + 1;
export const odooPort = (version: Version) => postgresPort() + version;
export const databaseName = (version: Version) => `odoo${version}`;

/** The options of every Odoo command. Without scheduled jobs, the data changes only when someone changes it. */
export function odooOptions(version: Version): string[] {
  const db = databaseName(version);
  return [`--db_user=${databaseUser}`, `--database=${db}`, `--db-filter=^${db}$`, "--max-cron-threads=0"];
}
