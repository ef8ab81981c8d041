import { OAuthAuthorizationServer, OAuthError, type OAuthHelpers } from "@cloudflare/workers-oauth-provider";
import { Queue } from "../queue.ts";
import { digest } from "../secrets.ts";
import type { Grant } from "../store/grants.ts";
import { OAuthKv } from "../store/oauth-kv.ts";
import type { Team } from "../tenant/team.ts";
import { tenantUrls } from "../urls.ts";
import { claimedClientIds, isAllowedClient } from "./clients.ts";
import "./no-redirects.ts";

export const READ_SCOPE = "odoo:read";
export const WRITE_SCOPE = "odoo:write";
/** Marks the operator's bearer tokens, for secret scanners and to tell them from the provider's. */
export const TOKEN_PREFIX = "oem_";

const MAX_CLIENTS = 200;
const MAX_REMEMBERED_TOKENS = 1000;
/** The provider refuses a shorter lifetime. */
const MIN_LIFETIME_S = 60;

type Validated = { grantId: string; expiresAt: number; mayWrite: boolean };

/** A tenant's OAuth issuer. The provider's `userId` is the id of our grant, which holds the key and has the last word. */
export class Provider {
  readonly #team: Team;
  readonly #kv: OAuthKv;
  readonly #turns = new Queue();
  /** Checking a token takes several cipher operations. Any deletion from the store starts this afresh. */
  #validated = new Map<string, Validated>();

  constructor(team: Team) {
    this.#team = team;
    this.#kv = new OAuthKv(team.storage.sql, (key, cause) => {
      this.#validated = new Map();
      const [kind, grantId = ""] = key.split(":");
      if (kind !== "grant") return;
      if (cause === "deleted") team.revoke(grantId);
      else team.grants.remove(grantId);
    });
  }

  /** The grant behind a bearer token of either kind, while it is good. */
  async authenticate(origin: string, bearer: string): Promise<Grant | undefined> {
    const { grants, settings } = this.#team;
    if (bearer.startsWith(TOKEN_PREFIX) && !bearer.includes(":")) return grants.byToken(bearer);
    const token = await this.#validate(origin, bearer);
    const grant = token && token.expiresAt > Date.now() ? grants.get(token.grantId) : undefined;
    // Once Odoo has refused the key, only a 401 makes a client sign in again.
    if (!grant?.sealed_secret || !isAllowedClient(settings.clients, grant.client_id ?? "")) return undefined;
    return token?.mayWrite ? grant : { ...grant, readonly: 1 };
  }

  helpers(origin: string): OAuthHelpers {
    return this.#server(origin).getOAuthApi({ OAUTH_KV: this.#kv });
  }

  /** Discovery, the token endpoint, revocation and registration. */
  async fetch(request: Request, context: ExecutionContext): Promise<Response> {
    const answer = (own: Request) =>
      this.#server(new URL(request.url).origin).fetch(own, { OAUTH_KV: this.#kv }, context);
    if (request.method !== "POST") return answer(request);
    // Read first, so that a slow sender holds up nobody.
    const body = await request.text();
    if (new URL(request.url).pathname.endsWith("/register") && !this.#isRegistrationOpen) {
      return refusal(
        403,
        "access_denied",
        "Dynamic registration is closed. The team's dcr setting opens it for an hour.",
      );
    }
    const clientIds = claimedClientIds(new URLSearchParams(body), request.headers.get("authorization"));
    if (!clientIds.every((id) => isAllowedClient(this.#team.settings.clients, id))) {
      return refusal(401, "invalid_client", "This client is not on the team's allowlist.");
    }
    // One at a time: of several redemptions of a code, exactly one succeeds.
    return this.#turns.alone(() => answer(new Request(request, { body })));
  }

  sweep(): void {
    this.#kv.sweep();
  }

  get #isRegistrationOpen(): boolean {
    return this.#team.settings.dcr_until > Date.now();
  }

  async #validate(origin: string, bearer: string): Promise<Validated | undefined> {
    const remembered = this.#validated;
    const key = digest(`${origin} ${bearer}`);
    if (remembered.has(key)) return remembered.get(key);
    const { connector } = tenantUrls(origin, this.#team.settings.slug);
    const token = await this.#server(origin).validateToken(connector, bearer, { OAUTH_KV: this.#kv });
    if (!token) return undefined;
    const validated = {
      grantId: token.userId,
      expiresAt: token.expiresAt * 1000,
      mayWrite: token.scope.includes(WRITE_SCOPE),
    };
    if (remembered.size >= MAX_REMEMBERED_TOKENS) remembered.clear();
    remembered.set(key, validated);
    return validated;
  }

  #server(origin: string): OAuthAuthorizationServer<{ OAUTH_KV: OAuthKv }> {
    const { settings, grants } = this.#team;
    const { issuer, connector } = tenantUrls(origin, settings.slug);
    return new OAuthAuthorizationServer({
      issuer,
      resources: [connector],
      scopesSupported: [READ_SCOPE, WRITE_SCOPE],
      clientIdMetadataDocumentEnabled: true,
      clientRegistrationEndpoint: this.#isRegistrationOpen ? `${issuer}/oauth/register` : undefined,
      clientRegistrationTTL: undefined,
      refreshTokenTTL: undefined,
      onError: () => {},
      clientRegistrationCallback: async () => {
        const { list_complete } = await this.#kv.list({ prefix: "client:", limit: MAX_CLIENTS - 1 });
        return list_complete ? undefined : { description: `This team already has ${MAX_CLIENTS} registered clients.` };
      },
      tokenExchangeCallback: ({ userId }) => {
        const grant = grants.get(userId);
        if (!grant?.sealed_secret)
          throw new OAuthError("invalid_grant", { description: "This connection has ended. Sign in again." });
        if (grant.expires_at === null) return undefined;
        return { refreshTokenTTL: Math.max(MIN_LIFETIME_S, Math.ceil((grant.expires_at - Date.now()) / 1000)) };
      },
    });
  }
}

/** RFC 6749 §5.2. */
function refusal(status: number, error: string, error_description: string): Response {
  const headers = { "cache-control": "no-store", "access-control-allow-origin": "*" };
  return Response.json({ error, error_description }, { status, headers });
}
