import { createHash, randomBytes } from "node:crypto";
import { connector } from "./mcp.ts";

/** Never visited: these helpers read the redirect and do not follow it. */
export const CALLBACK = "https://app.example/callback";

export const issuerOf = (tenant) => tenant.url.replace(/\/mcp$/, "");

export function postForm(url, fields, headers = {}) {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return fetch(url, { method: "POST", headers, body: new URLSearchParams(given), redirect: "manual" });
}

export const redirectOf = (response) => Object.fromEntries(new URL(response.headers.get("location")).searchParams);

export const registerClient = (tenant, client = {}) =>
  tenant.api("POST", "/clients", { name: "Test app", redirect_uris: [CALLBACK], ...client });

/** One authorization, step by step, as an app and a browser would take it. */
export function authorization(tenant, { client_id, client_secret = undefined }, query = {}) {
  const issuer = issuerOf(tenant);
  const code_verifier = randomBytes(32).toString("base64url");
  const parameters = {
    response_type: "code",
    client_id,
    redirect_uri: CALLBACK,
    state: "s1",
    resource: tenant.url,
    code_challenge: createHash("sha256").update(code_verifier).digest("base64url"),
    code_challenge_method: "S256",
    ...query,
  };
  const url = `${issuer}/authorize?${new URLSearchParams(Object.entries(parameters).filter(([, value]) => value))}`;

  async function token(fields) {
    const response = await postForm(`${issuer}/oauth/token`, { client_id, client_secret, ...fields });
    const text = await response.text();
    return { status: response.status, ...(text && JSON.parse(text)) };
  }
  const submit = (form, headers = { origin: new URL(url).origin }) =>
    postForm(url, { decision: "allow", access: "write", ...form }, headers);
  const redeem = (code, fields = {}) =>
    token({ grant_type: "authorization_code", code, code_verifier, redirect_uri: parameters.redirect_uri, ...fields });
  async function allow(form) {
    const response = await submit(form);
    if (response.status !== 303)
      throw new Error(
        `Consent gave ${response.status}: ${/role="alert">(.*?)<\/div>/.exec(await response.text())?.[1]}`,
      );
    return redirectOf(response).code;
  }

  return {
    url,
    open: () => fetch(url, { redirect: "manual" }),
    submit,
    allow,
    redeem,
    refresh: (refresh_token) => token({ grant_type: "refresh_token", refresh_token }),
    revoke: (revoked) => token({ token: revoked }),
    async connect(form) {
      const tokens = await redeem(await allow(form));
      if (tokens.status !== 200) throw new Error(`The code was not redeemed: ${JSON.stringify(tokens)}`);
      return { ...tokens, ...connector(tenant.url, tokens.access_token) };
    },
  };
}

/** The HTTP status that a tool call gets. */
export async function callStatus(client) {
  const response = await client.post("tools/call", { name: "odoo_changes", arguments: {} });
  await response.text();
  return response.status;
}
