import { asFailure, Failure, failedWith } from "../failure.ts";
import { supports } from "../odoo/compat/features.ts";
import { keyLabels } from "../odoo/compat/key-labels.ts";
import { type Identity, identify, type TypedCredential } from "../odoo/identify.ts";
import type { SignInHelp } from "../pages/credential-fields.tsx";
import { digest } from "../secrets.ts";
import { countFailure, countSuccess, requireUnthrottled } from "./sign-in-throttle.ts";
import type { Team } from "./team.ts";

const DEADLINE_MS = 20_000;
const HELP_DEADLINE_MS = 3000;

/** `source` is the network address that the attempt came from. */
export type Attempt = TypedCredential & { client: string; source: string };

export type Member = Identity & { isAdmin: boolean };

/**
 * Attempts take turns, so that a burst cannot outrun the count of failures. `whileOff` is who gets in while the team is
 * switched off: its admins must be able to switch it on again.
 */
export function signIn(team: Team, attempt: Attempt, whileOff: "nobody" | "admins" = "nobody"): Promise<Member> {
  return team.signIns.alone(async () => {
    const { client } = attempt;
    const source = digest(`${team.settings.sealed_audit_key}/${attempt.source}`);
    try {
      if (whileOff === "admins") team.requireUnsuspended();
      else team.requireEnabled();
      requireUnthrottled(team, source);
      const options = {
        allowPasswords: team.settings.allow_passwords,
        deadline: Date.now() + Math.min(DEADLINE_MS, team.timeoutMs),
      };
      const { site } = team;
      const identity = await identify(site, attempt, options);
      if (site.options.url !== team.settings.url || site.options.db !== team.settings.db) {
        throw new Failure("unavailable", "This team's Odoo address has just changed.", "Sign in again.");
      }
      countSuccess(team);
      const isAdmin = identity.isOdooAdmin || team.isListedAdmin(identity.user.login);
      if (!isAdmin) team.requireEnabled();
      team.log({ event: "sign_in", status: "ok", user: identity.user.login, client });
      return { ...identity, isAdmin };
    } catch (error) {
      // A tool's advice on an error inside Odoo is of no use to someone who is signing in.
      const failure = failedWith(error, "odoo")
        ? new Failure("unavailable", `Odoo failed to check the sign-in: ${error.message}`, "Try again in a moment.")
        : asFailure(error);
      if (failure.kind === "auth") countFailure(team, source);
      // The typed login stays out of the audit: people paste their key into the wrong box.
      team.logStranger({
        event: "sign_in",
        status: failure.kind === "rate_limited" ? "rate_limited" : "refused",
        client,
        error: failure.kind,
      });
      throw failure;
    }
  });
}

/** Gives the session's cookie. */
export async function signInBrowser(team: Team, attempt: Omit<Attempt, "client">): Promise<string> {
  const client = "Browser";
  const { user, secret } = await signIn(team, { ...attempt, client }, "admins");
  const grant = team.grants.add({ kind: "browser", uid: user.id, login: user.login, client, readonly: true, secret });
  return team.grants.startSession(grant);
}

/** What a sign-in form should ask for. */
export async function signInHelp({ site, settings }: Team): Promise<SignInHelp> {
  // An Odoo that is down is reported when the form is sent.
  const version = await site.version(Date.now() + HELP_DEADLINE_MS).catch(() => undefined);
  const takes = version && !supports(version, "apiKeys") ? "password" : settings.allow_passwords ? "either" : "key";
  return { odooUrl: settings.url, takes, labels: keyLabels(version) };
}
