import { createHmac } from "node:crypto";
import { HOUR_MS } from "../clock.ts";
import type { Env } from "../env.ts";
import { randomToken } from "../secrets.ts";

const SESSION_MS = 12 * HOUR_MS;

/** Gives the cookie, which says nothing about the operator token. */
export async function startOperatorSession(env: Env): Promise<string> {
  const cookie = randomToken();
  await env.DB.batch([
    env.DB.prepare("DELETE FROM operator_sessions WHERE expires_at <= ?").bind(Date.now()),
    env.DB.prepare("INSERT INTO operator_sessions VALUES (?, ?)").bind(hash(env, cookie), Date.now() + SESSION_MS),
  ]);
  return cookie;
}

export async function isOperatorSession(env: Env, cookie: string): Promise<boolean> {
  const query = env.DB.prepare("SELECT 1 FROM operator_sessions WHERE cookie_hash = ? AND expires_at > ?");
  return (await query.bind(hash(env, cookie), Date.now()).first()) !== null;
}

export async function endOperatorSession(env: Env, cookie: string): Promise<void> {
  await env.DB.prepare("DELETE FROM operator_sessions WHERE cookie_hash = ?").bind(hash(env, cookie)).run();
}

/** Keyed with the operator token, so that a new token ends every session. */
function hash(env: Env, cookie: string): string {
  return createHmac("sha256", env.ADMIN_TOKEN ?? "")
    .update(cookie)
    .digest("hex");
}
