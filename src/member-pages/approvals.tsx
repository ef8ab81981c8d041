import { type Context, Hono } from "hono";
import type { Env } from "../env.ts";
import type { FailureBody } from "../failure.ts";
import { findTenant, type TenantStub } from "../find-tenant.ts";
import { limitBody } from "../front-door.ts";
import { HTTP_STATUS, readOwnForm, sessionCookie } from "../pages/browser.ts";
import { page } from "../pages/page.tsx";
import { ApprovalPage } from "./approval-page.tsx";
import { askToSignIn, signIn } from "./sign-in.tsx";

const PATH = "/t/:slug/approvals/:id";
const PURPOSE = {
  title: "Sign in to decide",
  before: "An assistant has asked for a change in",
  after: "Sign in to see it and decide.",
};

/** Only a browser session counts here. The Authorization header is never read. */
export const approvalRoutes = new Hono<{ Bindings: Env }>()
  .get(PATH, async (c) => {
    const { slug, id } = c.req.param();
    const tenant = await findTenant(c.env, slug);
    return c.req.query("sign-in") === undefined ? show(c, tenant, slug, id) : askToSignIn(c, tenant, PURPOSE);
  })
  .post(PATH, limitBody(8), async (c) => {
    const { slug, id } = c.req.param();
    const tenant = await findTenant(c.env, slug);
    const field = await readOwnForm(c);
    const { origin, pathname } = new URL(c.req.url);
    if (["approve", "reject"].includes(field("decision"))) {
      const decided = await tenant.decideApproval(
        sessionCookie(c, slug) ?? "",
        id,
        field("decision") === "approve",
        origin,
      );
      return "error" in decided ? show(c, tenant, slug, id, decided.error) : c.redirect(pathname, 303);
    }
    return signIn(c, tenant, PURPOSE, field, pathname);
  });

async function show(c: Context, tenant: TenantStub, slug: string, id: string, error?: FailureBody) {
  const view = await tenant.viewApproval(sessionCookie(c, slug) ?? "", id);
  if ("error" in view) return askToSignIn(c, tenant, PURPOSE, view.error.kind === "auth" ? error : view.error);
  return page(c, view.value.title, <ApprovalPage view={view.value} error={error} />, error && HTTP_STATUS[error.kind]);
}
