import { Hono } from "hono";
import { type Check, check } from "../checks.ts";
import type { Env } from "../env.ts";
import { Failure, unwrap } from "../failure.ts";
import { stubOf } from "../find-tenant.ts";
import { GATEWAY_VERSION } from "../gateway-version.ts";
import { Keyring } from "../secrets.ts";
import { listTenants } from "../store/registry.ts";
import { operatorOnly } from "./operator-token.ts";

/** `migrations` are those applied to D1, or null if it cannot be asked. */
export type Installation = { version: string; migrations: string[] | null; checks: Check[] };

/** Mounted ahead of the front door, which refuses everything when a secret or the host name is wrong. */
export const doctorRoutes = new Hono<{ Bindings: Env }>().get("/admin/api/doctor", operatorOnly, async (c) =>
  c.json(await examineInstallation(c.env)),
);

async function examineInstallation(env: Env): Promise<Installation> {
  let migrations: string[] | null = null;
  const keys = await check("ENCRYPTION_KEYS", () => {
    new Keyring(env.ENCRYPTION_KEYS ?? "");
    return "Set, and well formed";
  });
  const objects = await binding("TENANTS", "Durable Object namespace", () => env.TENANTS.newUniqueId());
  const database = await binding("DB", "D1 database", async () => {
    migrations = await appliedMigrations(env.DB);
  });
  const files = await binding("FILES", "R2 bucket", () => env.FILES.head("doctor"));
  const stored = await check("stored data", async () => {
    const canAsk = [keys, objects, database].every(({ status }) => status === "ok") && (await has(env.DB, "tenants"));
    if (!canAsk) return { status: "skipped", message: "Needs the keys, the bindings and the migrations" };
    const [first] = await listTenants(env.DB, "", 1);
    if (!first) return { status: "skipped", message: "There is no tenant yet" };
    unwrap(await stubOf(env, first.object_id).settings());
    return `The keys open the data of ${first.slug}`;
  });
  const dates = await check("Temporal", () => {
    if ("Temporal" in globalThis) return "The runtime has it";
    throw new Failure("unavailable", "This runtime has no Temporal, which every date needs.", "Report it as a bug.");
  });
  return { version: GATEWAY_VERSION, migrations, checks: [keys, objects, database, files, dates, stored] };
}

function binding(name: string, what: string, use: () => unknown): Promise<Check> {
  return check(name, async () => {
    try {
      await use();
      return `The ${what} answers`;
    } catch {
      throw new Failure(
        "unavailable",
        `The ${what} is not bound, or does not answer.`,
        "Deploy again, which binds it.",
      );
    }
  });
}

async function has(db: D1Database, table: string): Promise<boolean> {
  return (await db.prepare("SELECT 1 FROM sqlite_schema WHERE name = ?").bind(table).first()) !== null;
}

/** Wrangler keeps this table. */
async function appliedMigrations(db: D1Database): Promise<string[]> {
  if (!(await has(db, "d1_migrations"))) return [];
  const { results } = await db.prepare("SELECT name FROM d1_migrations ORDER BY id").all<{ name: string }>();
  return results.map(({ name }) => name);
}
