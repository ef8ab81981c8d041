// A real Odoo with sample data on loopback. It keeps running after the caller has ended, until `stopOdoo`.
import { existsSync } from "node:fs";
import { loopback } from "../../src/cli/process/ports.ts";
import { answers } from "../../src/cli/process/wait.ts";
import { buildTemplate, copyTemplate, hasCopy, type Keys, postgresAnswers, readKeys, renewKeys } from "./database.ts";
import { debian, postgresDir } from "./debian/index.ts";
import { docker, engineRuns } from "./docker.ts";
import { databaseName, databaseUser, odooPort, postgresPort, type Version, versions } from "./layout.ts";
import { exclusively } from "./lock.ts";
import type { Runtime } from "./runtime.ts";

export interface SampleOdoo {
  url: string;
  db: string;
  /** API keys by login. Each user's password is their login. */
  keys: Keys;
  postgres: { host: string; port: number; user: string };
}

/** A setup from Debian's packages stays in use when Docker turns up later. */
async function chooseRuntime(): Promise<Runtime> {
  return !existsSync(postgresDir()) && (await engineRuns()) ? docker : debian;
}

/** Installs and starts whatever is missing. `reset` puts the database back as it was first created. */
export function startOdoo(version: Version, { reset = false } = {}): Promise<SampleOdoo> {
  return exclusively(async () => {
    const runtime = await chooseRuntime();
    await runtime.install(version);
    await runtime.startPostgres(() => postgresAnswers(runtime));
    const keys = (await readKeys(runtime, version)) ?? (await buildTemplate(runtime, version));
    if (reset || !(await hasCopy(runtime, version))) await copyTemplate(runtime, version);
    await renewKeys(runtime, version);

    const url = `http://${loopback}:${odooPort(version)}`;
    const request = { method: "POST", headers: { "content-type": "application/json" }, body: "{}" };
    await runtime.startOdoo(version, () => answers(`${url}/web/webclient/version_info`, request));
    const postgres = { host: loopback, port: postgresPort(), user: databaseUser };
    return { url, db: databaseName(version), keys, postgres };
  });
}

/** Stops both versions and their PostgreSQL. The data stays. */
export function stopOdoo(): Promise<void> {
  return exclusively(async () => {
    const runtime = await chooseRuntime();
    await Promise.all(versions.map((version) => runtime.stopOdoo(version)));
    await runtime.stopPostgres();
  });
}
