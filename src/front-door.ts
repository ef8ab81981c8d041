import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { type Env, isLocal, requireAdminToken } from "./env.ts";
import { Failure } from "./failure.ts";
import { isLoopback } from "./odoo/address.ts";
import { Keyring } from "./secrets.ts";

const checked = new WeakSet<Env>();

/** Refuses to serve with a secret missing, or under a host name that is not the gateway's. */
export const frontDoor: MiddlewareHandler<{ Bindings: Env }> = (c, next) => {
  const { env } = c;
  if (!checked.has(env)) requireSecrets(env);
  checked.add(env);
  const url = new URL(c.req.url);
  // A page on another site can point its own name at this machine (DNS rebinding).
  const isOurs = env.PUBLIC_URL ? url.host === URL.parse(env.PUBLIC_URL)?.host : !isLocal(env);
  if (!isOurs && !(isLocal(env) && isLoopback(url.hostname))) {
    throw new Failure(
      "access",
      "The gateway does not answer under this host name.",
      "Use its own address, or set PUBLIC_URL.",
    );
  }
  if (url.protocol !== "https:" && !isLoopback(url.hostname)) {
    throw new Failure("access", "The gateway answers over HTTPS only.", `Use https://${url.host}.`);
  }
  return next();
};

function requireSecrets(env: Env): void {
  new Keyring(env.ENCRYPTION_KEYS ?? "");
  requireAdminToken(env);
}

export function limitBody(kilobytes: number): MiddlewareHandler {
  return bodyLimit({
    maxSize: kilobytes * 1024,
    onError: () => {
      throw new Failure("too_large", `The request is over the limit of ${kilobytes} KB.`, "Send less.");
    },
  });
}
