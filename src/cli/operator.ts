import { Failure, failedWith } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import { isLoopback } from "../odoo/address.ts";
import { bearer, gatewayUrl, jsonOf, reach } from "./http.ts";
import { readSecret } from "./input.ts";
import { findSecret } from "./kept-secrets.ts";
import { statePath } from "./paths.ts";
import { UsageError } from "./usage.ts";

export type Operator = <T = JsonObject>(method: string, path: string, body?: object) => Promise<T>;

/** A client of the operator API. */
export function operatorAt(url: string, token: string): Operator {
  const headers = { ...bearer(token), "content-type": "application/json" };
  return async (method, path, body) => {
    try {
      return await jsonOf(await reach(`${url}/admin/api${path}`, { method, headers, body: JSON.stringify(body) }));
    } catch (error) {
      if (!failedWith(error, "auth") || error.details.status !== 401) throw error;
      throw new Failure("auth", `${url} does not accept this operator token.`, "Set ADMIN_TOKEN to the gateway's.");
    }
  };
}

export async function connect({ gateway }: { gateway?: string }): Promise<Operator> {
  const url = gatewayUrl(gateway);
  // The token that `dev` made goes to no other machine.
  const isLocal = !process.env.ADMIN_TOKEN && isLoopback(new URL(url).hostname);
  const kept = isLocal ? findSecret(statePath(), "ADMIN_TOKEN") : undefined;
  return operatorAt(url, kept ?? (await readSecret("ADMIN_TOKEN", "The operator token", { stdin: false })));
}

/** One step of a path. `..` survives encoding, and would turn "revoke a token" into "delete the tenant". */
export function segment(name: string): string {
  if (/^\.{0,2}$/.test(name)) throw new UsageError(`"${name}" names nothing.`, "List them to find the name or id.");
  return encodeURIComponent(name);
}

export function tenantPath(slug: string): string {
  return `/tenants/${segment(slug)}`;
}
