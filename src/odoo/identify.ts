import { Failure } from "../failure.ts";
import { supports } from "./compat/features.ts";
import { keyLabels } from "./compat/key-labels.ts";
import type { Version } from "./compat/version.ts";
import { OdooSession, type User } from "./session.ts";
import type { OdooSite } from "./site.ts";
import { Channel, isApiKey } from "./transport/channel.ts";
import { explainFault, isRefusedCredential } from "./transport/faults.ts";

export type Identity = { user: User; secret: string; isOdooAdmin: boolean };

export type TypedCredential = { login: string; secret: string };

/** Checks a login and secret as a person typed them. A failure of kind `auth` means that Odoo refused them. */
export async function identify(
  site: OdooSite,
  typed: TypedCredential,
  { allowPasswords, deadline }: { allowPasswords: boolean; deadline: number },
): Promise<Identity> {
  const login = typed.login.trim();
  const secret = isApiKey(typed.secret.trim()) ? typed.secret.trim() : typed.secret;
  if (!login || !secret) throw new Failure("invalid", "The login or the key is empty.", "Give both.");
  const version = await site.version(deadline);
  if (!isApiKey(secret) && !allowPasswords && supports(version, "apiKeys")) {
    throw new Failure(
      "invalid",
      "That is not an Odoo API key, which is 40 letters and digits. Is it your password, or only part of the key?",
      "Make an API key in your Odoo preferences, under Security, and paste all of it.",
    );
  }

  const answer = await new Channel(site, { login, secret }, deadline).authenticate();
  if ("fault" in answer && !isRefusedCredential(answer.fault)) throw explainFault(answer.fault, site.options.db);
  const uid = "value" in answer ? answer.value : false;
  if (uid === false) throw refused(secret, version);
  if (typeof uid !== "number") throw new Failure("unavailable", "Odoo's reply was garbled.", "Try again.");

  const session = new OdooSession({ site, credential: { login, secret, uid }, deadline });
  if (!(await session.hasGroup("base.group_user"))) {
    throw new Failure("access", "This is a portal user, and only internal users may connect.", "Use an internal user.");
  }
  const user = await session.user({ fresh: true });
  // JSON-2 takes the key alone, so the login has not been checked yet.
  if (user.login.toLowerCase() !== login.toLowerCase()) throw refused(secret, version);
  return { user, secret, isOdooAdmin: await session.hasGroup("base.group_system") };
}

function refused(secret: string, version: Version): Failure {
  const { scope } = keyLabels(version);
  const cause = isApiKey(secret)
    ? "The key may have expired, or belong to another user or database."
    : "With two-factor authentication on, only an API key works.";
  return new Failure(
    "auth",
    `Odoo did not accept this login and ${isApiKey(secret) ? "key" : "password"}. ${cause}`,
    "Type the login exactly as on Odoo's sign-in page (it is not always the email address), or make a new API key." +
      (scope ? ` If Odoo asks for its scope, choose ${scope}: no other works here.` : ""),
  );
}
