import { resolve } from "node:path";

/** The checkout or the installed package: src/cli/ and dist/cli/ lie equally deep. */
export const packageRoot = resolve(import.meta.dirname, "../..");

export const runsFromSource = import.meta.filename.endsWith(".ts");

export const migrationsPath = resolve(packageRoot, "migrations/d1");

/** Where a local gateway keeps its data and secrets, and `deploy` the secrets that it makes. */
export function statePath(...names: string[]): string {
  return resolve(process.env.STATE_DIR || ".state", ...names);
}
