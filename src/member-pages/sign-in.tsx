import type { Context } from "hono";
import { type FailureBody, unwrap } from "../failure.ts";
import type { TenantStub } from "../find-tenant.ts";
import { type Fields, HTTP_STATUS, setSessionCookie, sourceOf } from "../pages/browser.ts";
import { CredentialFields, failedSignIn } from "../pages/credential-fields.tsx";
import { FormState, Submit } from "../pages/form.tsx";
import { Done, Problem, page } from "../pages/page.tsx";

/** The form's title, and the words before and after the name of the Odoo. `say` confirms what led here. */
export type Purpose = { title: string; before: string; after: string; say?: string };

export async function askToSignIn(
  c: Context,
  tenant: TenantStub,
  purpose: Purpose,
  error?: FailureBody,
  typed?: URLSearchParams,
) {
  const help = unwrap(await tenant.signInHelp());
  const form = (
    <form method="post">
      <Done say={purpose.say} />
      <p>
        {purpose.before} <strong>{new URL(help.odooUrl).host}</strong>. {purpose.after}
      </p>
      <Problem error={error} />
      <FormState.Provider value={error && typed && failedSignIn(typed, error)}>
        <CredentialFields help={help} />
      </FormState.Provider>
      <Submit>Sign in</Submit>
    </form>
  );
  return page(c, purpose.title, form, error && HTTP_STATUS[error.kind]);
}

/** Starts a browser session from the form's fields, and goes on to `next`. */
export async function signIn(c: Context, tenant: TenantStub, purpose: Purpose, field: Fields, next: string) {
  const session = await tenant.signInBrowser({ login: field("login"), secret: field("secret"), source: sourceOf(c) });
  if ("error" in session) return askToSignIn(c, tenant, purpose, session.error, field.all);
  setSessionCookie(c, c.req.param("slug") ?? "", session.value);
  return c.redirect(next, 303);
}
