import { Failure } from "./failure.ts";

const MIN_ADMIN_TOKEN = 24;

export type Env = {
  TENANTS: DurableObjectNamespace;
  DB: D1Database;
  FILES: R2Bucket;
  ADMIN_TOKEN?: string;
  ENCRYPTION_KEYS?: string;
  /** "true" on a developer's machine: the gateway answers on loopback only, and Odoo may be there too. */
  LOCAL?: string;
  /** The one origin to answer on. Without it, any host that Cloudflare routes to the Worker. */
  PUBLIC_URL?: string;
  OTLP_ENDPOINT?: string;
  OTLP_HEADERS?: string;
};

export function isLocal(env: Pick<Env, "LOCAL">): boolean {
  return env.LOCAL === "true";
}

export function requireAdminToken(env: Pick<Env, "ADMIN_TOKEN" | "LOCAL">): void {
  if ((env.ADMIN_TOKEN?.length ?? 0) >= (isLocal(env) ? 1 : MIN_ADMIN_TOKEN)) return;
  const fix = `Set it to at least ${MIN_ADMIN_TOKEN} random characters.`;
  throw new Failure("unavailable", "The secret ADMIN_TOKEN is missing or too short.", fix);
}
