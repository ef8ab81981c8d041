import { Failure, type FailureBody } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import { supports } from "../odoo/compat/features.ts";
import { earliestKeyExpiry } from "../records/key-expiry.ts";
import type { Grant } from "../store/grants.ts";
import { tenantUrls } from "../urls.ts";
import { type Attempt, signIn } from "./sign-in.ts";
import type { Team } from "./team.ts";

const EXPIRY_DEADLINE_MS = 3000;

export type KeyExpiry = Awaited<ReturnType<typeof earliestKeyExpiry>>;

export async function keyExpiry(team: Team, grant: Grant): Promise<KeyExpiry> {
  const session = team.session(grant, Date.now() + EXPIRY_DEADLINE_MS);
  if (!supports(await session.version(), "keyExpiry")) return undefined;
  return earliestKeyExpiry((call) => session.call(call), await session.user());
}

/**
 * Puts a new key behind the viewer's own sign-in and the connections that they chose. Whoever had the old key may
 * have signed in with it, so no other browser gains the new one.
 */
export async function replaceKey(
  team: Team,
  viewer: Grant,
  { cookie, ids, ...attempt }: Pick<Attempt, "secret" | "source"> & { cookie: string; ids: string[] },
): Promise<void> {
  const { user, secret } = await signIn(team, { ...attempt, login: viewer.login, client: "Console" }, "admins");
  // A login can be given to another user.
  if (user.id !== viewer.uid) throw new Failure("access", "This key is another Odoo user's.", "Use one of your own.");
  const stale = team.grants
    .list()
    .filter((grant) => grant.uid === viewer.uid && team.grants.secretOf(grant) !== secret);
  const chosen = stale.filter(({ id, kind }) => id === viewer.id || (kind !== "browser" && ids.includes(id)));
  // Or they would go on to delete, as the old one, the key that everything still depends on.
  if (chosen.length === 0) throw new Failure("invalid", "This is the key that is already in use.", "Make a new one.");
  for (const grant of stale) {
    if (chosen.includes(grant)) team.grants.replaceSecret(grant, secret, cookie);
    else if (grant.kind === "browser") team.revoke(grant.id, viewer.login);
  }
  team.log({ event: "settings", status: "ok", user: viewer.login, client: "Console", changed: ["key"] });
}

/** Adds the address of the page that replaces a key to a tool's result, if the key is refused or can expire. */
export function linkKeyPage(result: JsonObject, team: Team, grant: Grant, origin: string): JsonObject {
  const url = `${tenantUrls(origin, team.settings.slug).issuer}/key`;
  const error = result.error as FailureBody | undefined;
  if (error?.kind === "auth" && team.grants.get(grant.id)?.sealed_secret === null) {
    return { ...result, error: { ...error, fix: `Ask the user to make a new API key in Odoo and paste it at ${url}` } };
  }
  return result.key_expires ? { ...result, replace_key_at: url } : result;
}
