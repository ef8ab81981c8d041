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

export function isLocal(env: Env): boolean {
  return env.LOCAL === "true";
}
