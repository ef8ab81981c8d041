// Each version has a template database, built once and never served, and a copy of it that Odoo serves.
import { readFileSync } from "node:fs";
import { run } from "../../src/cli/process/children.ts";
import { Problem } from "../problem.ts";
import { databaseName, databaseUser, type Version } from "./layout.ts";
import type { Runtime } from "./runtime.ts";
import { step } from "./step.ts";

export type Keys = Record<"admin" | "demo" | "sales", string>;

const apps = "sale_management,crm,account,purchase,stock,hr,project,contacts,base_automation";
const templateName = (version: Version) => `${databaseName(version)}_fresh`;

function psql(runtime: Runtime, db: string, input: string) {
  return run([...runtime.psql(), "-XqAtw", "-v", "ON_ERROR_STOP=1", "-U", databaseUser, db], { input });
}

async function sql(runtime: Runtime, statements: string, db = "postgres"): Promise<string> {
  const { ok, stdout, output } = await psql(runtime, db, statements);
  if (!ok) throw new Problem(`The sample Odoo's PostgreSQL refused a command:\n${output}`);
  return stdout;
}

export async function postgresAnswers(runtime: Runtime): Promise<boolean> {
  return (await psql(runtime, "postgres", "select")).ok;
}

/** The keys are kept as the template's comment: it cannot outlive the database, and marks it as complete. */
export async function readKeys(runtime: Runtime, version: Version): Promise<Keys | undefined> {
  const comment = await sql(
    runtime,
    `select shobj_description(oid, 'pg_database') from pg_database where datname = '${templateName(version)}'`,
  );
  return comment ? JSON.parse(comment) : undefined;
}

export async function buildTemplate(runtime: Runtime, version: Version): Promise<Keys> {
  const db = databaseName(version);
  const template = templateName(version);
  await runtime.stopOdoo(version);
  await sql(runtime, `drop database if exists ${db} with (force); drop database if exists ${template} with (force)`);

  const demoData = version === 14 ? [] : ["--with-demo"];
  await step(
    `Creating the Odoo ${version} database with sample data (once; about two minutes)`,
    runtime.odoo(version, [`--init=${apps}`, ...demoData, "--stop-after-init", "--no-http"]),
    { progress: /(?<=Loading )module \w+ \(\d+\/\d\d+\)/ },
  );
  const printed = await step("Adding French, users and API keys", runtime.odoo(version, ["shell", "--no-http"]), {
    input: readFileSync(`${import.meta.dirname}/seed.py`, "utf8"),
  });
  const keys = printed.match(/^KEYS (.+)$/m)?.[1];
  if (!keys) throw new Problem(`Odoo ${version} made no API keys. It printed:\n${printed}`);

  await sql(runtime, `alter database ${db} rename to ${template}; comment on database ${template} is '${keys}'`);
  return JSON.parse(keys);
}

export async function hasCopy(runtime: Runtime, version: Version): Promise<boolean> {
  // PostgreSQL marks a database whose removal was interrupted with this limit.
  const query = `select 1 from pg_database where datname = '${databaseName(version)}' and datconnlimit <> -2`;
  return (await sql(runtime, query)) !== "";
}

export async function copyTemplate(runtime: Runtime, version: Version): Promise<void> {
  const db = databaseName(version);
  // Odoo caches what it has read, so it cannot stay up while its database is replaced.
  await runtime.stopOdoo(version);
  await sql(
    runtime,
    `drop database if exists ${db} with (force); create database ${db} template ${templateName(version)}`,
  );
}

/** Moves the expiry instead of making new keys, so that a sign-in made with one goes on working. */
export async function renewKeys(runtime: Runtime, version: Version): Promise<void> {
  // Keys have no expiry in Odoo 14.
  if (version === 14) return;
  await sql(
    runtime,
    `update res_users_apikeys set expiration_date = now() at time zone 'utc' + interval '90 days'
     where name = 'sample' and expiration_date < now() + interval '30 days'`,
    databaseName(version),
  );
}
