import type { Context } from "hono";
import { type FailureBody, unwrap } from "../failure.ts";
import { HTTP_STATUS, setSessionCookie, sourceOf } from "../pages/browser.ts";
import { CredentialFields } from "../pages/credential-fields.tsx";
import { Problem, page } from "../pages/page.tsx";
import type { TenantStub } from "../tenants.ts";

/** The form's title, and the words before and after the name of the Odoo. */
export type Purpose = { title: string; before: string; after: string };

export async function askToSignIn(
  c: Context,
  tenant: TenantStub,
  purpose: Purpose,
  error?: FailureBody,
  login?: string,
) {
  const help = unwrap(await tenant.signInHelp());
  const form = (
    <form method="post">
      <p>
        {purpose.before} <strong>{new URL(help.odooUrl).host}</strong>. {purpose.after}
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
  return page(c, purpose.title, form, error && HTTP_STATUS[error.kind]);
}

/** Starts a browser session from the form's fields, and goes on to `next`. */
export async function signIn(
  c: Context,
  tenant: TenantStub,
  purpose: Purpose,
  field: (name: string) => string,
  next: string,
) {
  const session = await tenant.signInBrowser({ login: field("login"), secret: field("secret"), source: sourceOf(c) });
  if ("error" in session) return askToSignIn(c, tenant, purpose, session.error, field("login"));
  setSessionCookie(c, c.req.param("slug") ?? "", session.value);
  return c.redirect(next, 303);
}
