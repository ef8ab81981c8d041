import { type Context, Hono } from "hono";
import type { Env } from "../env.ts";
import { type FailureBody, unwrap } from "../failure.ts";
import { limitBody } from "../front-door.ts";
import { HTTP_STATUS, readOwnForm, sessionCookie, setSessionCookie, sourceOf } from "../pages/browser.ts";
import { CredentialFields } from "../pages/credential-fields.tsx";
import { Problem, page } from "../pages/page.tsx";
import { findTenant, type TenantStub } from "../tenants.ts";
import { ApprovalPage } from "./approval-page.tsx";

const PATH = "/t/:slug/approvals/:id";

/** Only a browser session counts here. The Authorization header is never read. */
export const approvalRoutes = new Hono<{ Bindings: Env }>()
  .get(PATH, async (c) => {
    const { slug, id } = c.req.param();
    const tenant = await findTenant(c.env, slug);
    return c.req.query("sign-in") === undefined ? show(c, tenant, slug, id) : askToSignIn(c, tenant);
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
    const session = await tenant.signInBrowser({ login: field("login"), secret: field("secret"), source: sourceOf(c) });
    if ("error" in session) return askToSignIn(c, tenant, session.error, field("login"));
    setSessionCookie(c, slug, session.value);
    return c.redirect(pathname, 303);
  });

async function show(c: Context, tenant: TenantStub, slug: string, id: string, error?: FailureBody) {
  const view = await tenant.viewApproval(sessionCookie(c, slug) ?? "", id);
  if ("error" in view) return askToSignIn(c, tenant, view.error.kind === "auth" ? error : view.error);
  return page(
    c,
    view.value.summary,
    <ApprovalPage view={view.value} error={error} />,
    error && HTTP_STATUS[error.kind],
  );
}

async function askToSignIn(c: Context, tenant: TenantStub, error?: FailureBody, login?: string) {
  const help = unwrap(await tenant.signInHelp());
  const form = (
    <form method="post">
      <p>
        An assistant has asked for a change in <strong>{new URL(help.odooUrl).host}</strong>. Sign in to see it and
        decide.
      </p>
      <Problem error={error} />
      <CredentialFields help={help} login={login} />
      <div class="buttons">
        <button type="submit" class="main">
          Sign in
        </button>
      </div>
    </form>
  );
  return page(c, "Sign in to decide", form, error && HTTP_STATUS[error.kind]);
}
