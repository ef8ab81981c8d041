import { type Context, Hono } from "hono";
import type { Env } from "../env.ts";
import { findTenant, forwardToTenant } from "../find-tenant.ts";
import { limitBody } from "../front-door.ts";
import { readOwnForm } from "../pages/browser.ts";
import { takeFlash } from "../pages/flash.ts";
import { Keyring } from "../secrets.ts";
import { teamConsole } from "../team-console/routes.ts";
import { askToSignIn, signIn } from "./sign-in.tsx";

const SIGN_IN = "/t/:slug/sign-in";
const PURPOSE = { title: "Sign in", before: "This is the console for", after: "Sign in as your own Odoo user." };
/** A policy of 100 KB grows several times over in a form. */
const MAX_FORM_KB = 1024;

export const teamRoutes = new Hono<{ Bindings: Env }>()
  .get("/t/:slug", (c) => c.redirect(`${c.req.path}/`, 303))
  .get(SIGN_IN, async (c) => {
    const tenant = await findTenant(c.env, c.req.param("slug"));
    const { say } = takeFlash(c, new Keyring(c.env.ENCRYPTION_KEYS ?? ""));
    return askToSignIn(c, tenant, { ...PURPOSE, say });
  })
  .post(SIGN_IN, limitBody(8), async (c) =>
    signIn(c, await findTenant(c.env, c.req.param("slug")), PURPOSE, await readOwnForm(c), nextPage(c)),
  );

// The pages are made inside the tenant's object, next to the sessions and rights that they depend on.
for (const { method, path } of teamConsole.routes) teamRoutes.on(method, path, limitBody(MAX_FORM_KB), forwardToTenant);

/** Never a page outside this team's console. */
function nextPage(c: Context): string {
  const home = new URL("./", c.req.url);
  const next = URL.parse(c.req.query("next") ?? "./", home.href);
  return next?.href.startsWith(home.href) ? next.pathname + next.search : home.pathname;
}
