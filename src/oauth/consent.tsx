import {
  AuthorizationError,
  type AuthRequest,
  authorizationErrorRedirect,
  CimdFetchError,
  type OAuthHelpers,
} from "@cloudflare/workers-oauth-provider";
import type { Context } from "hono";
import { asFailure, Failure } from "../failure.ts";
import { type Fields, HTTP_STATUS, readOwnForm, sessionCookie, setSessionCookie, sourceOf } from "../pages/browser.ts";
import { failedSignIn } from "../pages/credential-fields.tsx";
import type { Sent } from "../pages/form.tsx";
import { Problem, page } from "../pages/page.tsx";
import type { Grant } from "../store/grants.ts";
import { signIn, signInHelp } from "../tenant/sign-in.ts";
import type { Team } from "../tenant/team.ts";
import { isAllowedClient } from "./clients.ts";
import { ConsentPage } from "./consent-page.tsx";
import { endOf } from "./durations.ts";
import { READ_SCOPE, WRITE_SCOPE } from "./provider.ts";

const START_AGAIN = "Start again from the app. If it persists, a team admin must register or allow it.";

/** The authorization endpoint. The form posts to the same URL, so the request is validated afresh each time. */
export async function consent(c: Context, team: Team, oauth: OAuthHelpers): Promise<Response> {
  try {
    const field = c.req.method === "POST" ? await readOwnForm(c) : undefined;
    team.requireEnabled();
    // Parsed as the provider parses it, so that the two cannot see different ids.
    const clientIds = new URL(c.req.url).searchParams.getAll("client_id");
    if (!clientIds.every((id) => isAllowedClient(team.settings.clients, id))) {
      throw new Failure("invalid", "This app is not on the team's list of allowed clients.", START_AGAIN);
    }
    const request = await oauth.parseAuthRequest(c.req.raw);
    // The provider lets confidential clients go without.
    if (!request.codeChallenge)
      return c.redirect(authorizationErrorRedirect(request, "invalid_request", "PKCE with S256 is required"), 303);
    if (field && field("decision") === "deny")
      return c.redirect(authorizationErrorRedirect(request, "access_denied"), 303);
    return await converse(c, team, oauth, request, field);
  } catch (error) {
    if (error instanceof AuthorizationError && error.redirectTo) return c.redirect(error.redirectTo, 303);
    const failure = explain(error);
    return page(c, "This app cannot be connected", <Problem error={failure} />, HTTP_STATUS[failure.kind]);
  }
}

async function converse(c: Context, team: Team, oauth: OAuthHelpers, request: AuthRequest, field?: Fields) {
  const client = await oauth.describeConsent(request);
  client.clientName = client.clientName.slice(0, 100).toWellFormed();
  const asksOnlyToRead = request.scope.includes(READ_SCOPE) && !request.scope.includes(WRITE_SCOPE);
  const mayWrite = !asksOnlyToRead && !team.policyFor().readonlyBy;
  const show = async (sent?: Sent) => {
    const content = <ConsentPage client={client} help={await signInHelp(team)} mayWrite={mayWrite} sent={sent} />;
    return page(c, `Connect ${client.clientName} to Odoo`, content, sent?.error && HTTP_STATUS[sent.error.kind]);
  };
  if (!field) return show();

  const form = { login: field("login"), access: field("access"), duration: field("duration") || "month" };
  try {
    const attempt = { login: form.login, secret: field("secret"), client: client.clientName, source: sourceOf(c) };
    const { user, secret, isAdmin } = await signIn(team, attempt);
    const writes = mayWrite && form.access === "write";
    const grant = team.grants.add({
      kind: "oauth",
      uid: user.id,
      login: user.login,
      client: client.clientName,
      clientId: request.clientId,
      secret,
      readonly: !writes,
      expiresAt: endOf(form.duration, isAdmin),
    });
    const scope = writes ? [READ_SCOPE, WRITE_SCOPE] : [READ_SCOPE];
    const { redirectTo } = await oauth.completeAuthorization({
      request,
      userId: grant.id,
      scope,
      metadata: {},
      props: {},
      revokeExistingGrants: false,
    });
    ensureSignedIn(c, team, grant);
    // A 307 would send the key on to the client.
    return c.redirect(redirectTo, 303);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return show(failedSignIn(field.all, error.toJSON()));
  }
}

/** A browser that has signed in by itself stays so, or revoking the app would sign it out. */
function ensureSignedIn(c: Context, { grants, settings: { slug } }: Team, grant: Grant): void {
  const cookie = sessionCookie(c, slug);
  if (cookie) {
    const own = grants.bySession(cookie);
    if (own?.kind === "browser" && own.uid === grant.uid && own.sealed_secret) return;
    grants.endSession(cookie);
  }
  setSessionCookie(c, slug, grants.startSession(grant));
}

function explain(error: unknown): Failure {
  if (error instanceof AuthorizationError)
    return new Failure("invalid", `The app's request is invalid: ${error.description}.`, START_AGAIN);
  if (!(error instanceof CimdFetchError)) return asFailure(error);
  return new Failure(
    "unavailable",
    "The app's own description could not be fetched or is invalid.",
    "Try again, or have a team admin open dynamic registration.",
  );
}
