import type { Context } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { Env } from "../env.ts";
import { Failure } from "../failure.ts";
import { Navigation } from "../pages/navigation.tsx";
import type { Visit } from "../pages/screen.tsx";
import { Keyring } from "../secrets.ts";
import { endOperatorSession, isOperatorSession, startOperatorSession } from "../store/operator-sessions.ts";

const COOKIE = "operator";
const PAGES = { "/admin": "Teams", "/admin/new": "Add a team", "/admin/invitations": "Invitations" };

type Request = Context<{ Bindings: Env }>;

export type GatewayVisit = Visit & { env: Env; origin: string };

export async function asAnyone(c: Request): Promise<GatewayVisit> {
  return { c, env: c.env, keyring: new Keyring(c.env.ENCRYPTION_KEYS ?? ""), origin: new URL(c.req.url).origin };
}

/** Only the session counts here. The operator token itself opens the API and the sign-in form. */
export async function asOperator(c: Request): Promise<GatewayVisit | Response> {
  const cookie = getCookie(c, COOKIE, "host");
  if (!cookie || !(await isOperatorSession(c.env, cookie))) {
    if (c.req.method !== "POST") return c.redirect("/admin/sign-in", 303);
    throw new Failure("auth", "This browser is not signed in, so nothing was changed.", "Sign in at /admin.");
  }
  const navigation = (path: string) => (
    <Navigation name="Odoo gateway" who="Operator" signOut="/admin/sign-out" groups={{ Gateway: PAGES }} path={path} />
  );
  return { ...(await asAnyone(c)), navigation };
}

export async function signOperatorIn(c: Request): Promise<void> {
  setCookie(c, COOKIE, await startOperatorSession(c.env), { prefix: "host", httpOnly: true, sameSite: "Lax" });
}

export async function signOperatorOut(c: Request): Promise<void> {
  await endOperatorSession(c.env, deleteCookie(c, COOKIE, { prefix: "host" }) ?? "");
}
