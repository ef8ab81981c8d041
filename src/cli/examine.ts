// The steps of `doctor` that only the outside can take. The gateway takes the others.
import { readdirSync } from "node:fs";
import type { Installation } from "../admin/doctor.ts";
import { type Check, check } from "../checks.ts";
import { Failure } from "../failure.ts";
import { GATEWAY_VERSION } from "../gateway-version.ts";
import { gatewayUrl, jsonOf, reach } from "./http.ts";
import { readSecret } from "./input.ts";
import { connect, type Operator, tenantPath } from "./operator.ts";
import { migrationsPath } from "./paths.ts";

const HEALTH_MS = 15_000;

/** `operator` is given if the gateway took the token. */
export async function examineGateway(gateway: string | undefined): Promise<{ checks: Check[]; operator?: Operator }> {
  const url = gatewayUrl(gateway);
  let isGateway = false;
  const serving = await check("gateway", async () => {
    const response = await reach(`${url}/health`, { signal: AbortSignal.timeout(HEALTH_MS) });
    const { version } = await jsonOf<{ version?: string }>(response).catch((refusal: Failure) => {
      isGateway = "status" in refusal.details;
      throw refusal;
    });
    isGateway = Boolean(version);
    if (isGateway) return `Version ${version} serves at ${url}`;
    throw new Failure("unavailable", `What answers at ${url} is not the gateway.`, "Check the address.");
  });
  // The token goes to nothing else.
  if (!isGateway) return { checks: [serving] };

  let operator: Operator | undefined;
  let found: Check[] = [];
  const token = await check("ADMIN_TOKEN", async () => {
    const connected = await connect({ gateway });
    const installation = await connected<Installation>("GET", "/doctor");
    found = [compareVersions(installation), ...installation.checks, compareMigrations(installation)];
    operator = connected;
    return "Set, and it is the one given here";
  });
  return { checks: [serving, token, ...found], operator };
}

export async function examineTenant(operator: Operator | undefined, slug: string, login?: string): Promise<Check[]> {
  if (!operator) return [{ name: "tenant", status: "skipped", message: "Needs the gateway and its operator token" }];
  const path = `${tenantPath(slug)}/doctor`;
  const credential = login
    ? { login, secret: await readSecret("ODOO_API_KEY", `The Odoo API key of ${login}`) }
    : undefined;
  let steps: Check[] = [];
  const opened = await check("tenant", async () => {
    steps = (await operator<{ checks: Check[] }>("POST", path, { credential })).checks;
    return `${slug} exists, and its data opens`;
  });
  return [opened, ...steps];
}

function compareVersions({ version }: Installation): Check {
  if (version === GATEWAY_VERSION) return { name: "version", status: "ok", message: `${version}, like this command` };
  const message = `The gateway is ${version}, and this command is ${GATEWAY_VERSION}.`;
  return { name: "version", status: "warning", message, fix: "Deploy this version, or install the gateway's." };
}

function compareMigrations({ version, migrations }: Installation): Check {
  const name = "migrations";
  if (!migrations) return { name, status: "skipped", message: "Needs the D1 database" };
  if (version !== GATEWAY_VERSION && migrations.length > 0) {
    return {
      name,
      status: "skipped",
      message: `The last is ${migrations.at(-1)}; only ${version} knows if that is all`,
    };
  }
  const missing = readdirSync(migrationsPath).filter((file) => file.endsWith(".sql") && !migrations.includes(file));
  if (missing.length === 0) return { name, status: "ok", message: `All are applied, up to ${migrations.at(-1)}` };
  const fix = "Run deploy again, or restart dev: both apply them.";
  return { name, status: "failed", message: `Not applied: ${missing.join(", ")}.`, fix };
}
