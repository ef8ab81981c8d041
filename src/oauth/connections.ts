import * as z from "zod";
import { Failure, notFound } from "../failure.ts";
import { randomToken } from "../secrets.ts";
import type { Grant } from "../store/grants.ts";
import { signIn } from "../tenant/sign-in.ts";
import type { Team } from "../tenant/team.ts";
import type { Actor } from "../tenant/update.ts";
import type { newClient } from "./clients.ts";
import { endOf } from "./durations.ts";
import { type Provider, TOKEN_PREFIX } from "./provider.ts";

export const newToken = z.strictObject({
  login: z.string().max(200),
  secret: z.string().max(1000),
  name: z.string().trim().min(1).max(100).default("Bearer token"),
  readonly: z.boolean().default(false),
});

export function showGrant({ id, kind, login, client, readonly, sealed_secret, created_at, expires_at }: Grant) {
  const time = (ms: number | null) => (ms === null ? null : new Date(ms).toISOString());
  return {
    id,
    kind,
    login,
    client,
    readonly: Boolean(readonly),
    key_refused: !sealed_secret,
    created_at: time(created_at),
    expires_at: time(expires_at),
  };
}

/** A bearer token for n8n and scripts. It is shown this once. The operator's have no end. */
export async function issueToken(
  team: Team,
  { name: client, readonly, ...typed }: z.infer<typeof newToken>,
  { source, duration }: { source: string; duration?: string } = { source: "operator" },
) {
  const { user, secret, isAdmin } = await signIn(team, { ...typed, client, source });
  const expiresAt = duration === undefined ? undefined : endOf(duration, isAdmin);
  const token = TOKEN_PREFIX + randomToken();
  const grant = { kind: "token", uid: user.id, login: user.login, client, readonly, secret, token, expiresAt } as const;
  return { token, ...showGrant(team.grants.add(grant)) };
}

export function revokeConnection(team: Team, id: string): void {
  if (!team.revoke(id)) throw notFound("This team has no token or connection with that id.", "List them to find it.");
}

export async function registerClient(
  team: Team,
  provider: Provider,
  origin: string,
  client: z.infer<typeof newClient>,
  by: Actor,
) {
  const created = await provider
    .helpers(origin)
    // A client with a secret may then send it in the header or in the form.
    .createClient({
      clientName: client.name,
      redirectUris: client.redirect_uris,
      tokenEndpointAuthMethod: client.confidential ? undefined : "none",
    })
    .catch((error: Error) => {
      throw new Failure("invalid", `redirect_uris: ${error.message}.`, "Use https URLs, or http on loopback.", {
        place: "redirect_uris",
      });
    });
  team.log({ event: "settings", status: "ok", ...by, changed: ["registered_clients"] });
  return {
    client_id: created.clientId,
    client_secret: created.clientSecret,
    name: client.name,
    redirect_uris: created.redirectUris,
  };
}

export async function listClients(provider: Provider, origin: string) {
  const { items } = await provider.helpers(origin).listClients();
  return items.map((client) => ({
    client_id: client.clientId,
    name: client.clientName,
    redirect_uris: client.redirectUris,
  }));
}

/** Its connections end with it. */
export async function removeClient(
  team: Team,
  provider: Provider,
  origin: string,
  id: string,
  by: Actor,
): Promise<void> {
  if (!(await listClients(provider, origin)).some(({ client_id }) => client_id === id)) {
    throw notFound("This team has no registered client with that id.", "List them to find it.");
  }
  await provider.helpers(origin).deleteClient(id);
  team.log({ event: "settings", status: "ok", ...by, changed: ["registered_clients"] });
}
