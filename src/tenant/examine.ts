import { type Check, check } from "../checks.ts";
import { Failure } from "../failure.ts";
import type { Version } from "../odoo/compat/version.ts";
import type { TypedCredential } from "../odoo/identify.ts";
import { listDatabases } from "../odoo/site.ts";
import type { Message } from "../odoo/transport/exchange.ts";
import { explainFault, isRefusedCredential } from "../odoo/transport/faults.ts";
import { json2Message } from "../odoo/transport/json2.ts";
import { legacyMessage } from "../odoo/transport/legacy-rpc.ts";
import { automaticOrder, type Transport } from "../odoo/transport/order.ts";
import { unlistedDatabase } from "./databases.ts";
import { signIn } from "./sign-in.ts";
import type { Team } from "./team.ts";

const STEP_MS = 10_000;

const deadline = () => Date.now() + STEP_MS;

/** Follows the way to Odoo, step by step. No stored key is used: only a credential given for the purpose. */
export async function examineOdoo(team: Team, credential?: TypedCredential): Promise<Check[]> {
  const { site } = team;
  let version: Version | undefined;
  const checks = [
    await check("switch", () => {
      team.requireEnabled();
      return team.settings.readonly ? "On, read-only" : "On";
    }),
    await check("policy", () => {
      if (!team.isLocked) return `Loads, with the profile ${team.settings.profile}`;
      throw new Failure("policy", "The stored policy does not load, so calls are refused.", "Save a valid policy.");
    }),
    await check("odoo", async () => {
      version = await site.detect(deadline());
      return `Odoo ${version.name} (${version.edition}) answers at ${site.options.url}`;
    }),
  ];
  if (!version) return checks;
  return [
    ...checks,
    await check("database", () => findDatabase(team)),
    ...(await tryTransports(team, version)),
    await check("sign-in", async () => {
      if (!credential) return { status: "skipped", message: "No login was given" };
      const { user } = await signIn(team, { ...credential, client: "Doctor", source: "operator" });
      return `Odoo accepts ${user.login}, and the user's record can be read`;
    }),
  ];
}

async function findDatabase({ site: { options } }: Team) {
  const databases = await listDatabases(options, deadline());
  if (!databases?.length) return { status: "skipped", message: "Odoo lists no databases: a sign-in tells" } as const;
  const problem = unlistedDatabase(options.db, databases);
  if (problem) throw problem;
  return `Odoo lists ${options.db}`;
}

async function tryTransports({ site }: Team, version: Version): Promise<Check[]> {
  const { db, headers, transport: chosen } = site.options;
  const transports = chosen === "auto" ? automaticOrder(version, { canUseBearer: !headers.authorization }) : [chosen];
  const tryOne = (transport: Transport) =>
    check(transport, async () => {
      const outcome = await site.send(greeting(transport, db), deadline());
      if ("miss" in outcome) throw outcome.failure;
      if ("fault" in outcome && !isRefusedCredential(outcome.fault)) throw explainFault(outcome.fault, db);
      return "Reaches Odoo";
    });
  const checks = await Promise.all(transports.map(tryOne));
  // One open transport is enough.
  if (!checks.some(({ status }) => status === "ok")) return checks;
  return checks.map((found) => (found.status === "ok" ? found : { ...found, status: "warning" }));
}

/** Carries no key, so Odoo counts no failed sign-in. JSON-2 answers it by asking for one. */
function greeting(transport: Transport, db: string): Message {
  return transport === "json2"
    ? json2Message(db, "", { model: "res.users", method: "context_get" }, [])
    : legacyMessage(transport, "common", "version", []);
}
