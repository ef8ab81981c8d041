import * as current from "@modelcontextprotocol/client";
import { Client as OlderClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as OlderTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import { useBrowser } from "./support/browser.ts";
import { connector } from "./support/mcp.ts";
import { authorization, callStatus, issuerOf, postForm, registerClient } from "./support/oauth.ts";
import { odoos, onEachOdoo, useGateway } from "./support/suite.ts";
import { randomKey } from "./support/users.ts";

const gateway = await useGateway();
const { open, callback } = await useBrowser();

async function allow(page, login, secret) {
  await page.getByLabel("Odoo login").fill(login);
  await page.getByLabel("API key").fill(secret);
  await page.getByRole("button", { name: "Allow" }).click();
}

async function returned(page) {
  await page.waitForURL(`${callback}?*`);
  return new URL(page.url()).searchParams;
}

/** What an app keeps between the steps of signing in. */
function appStorage() {
  const kept = {};
  const keep = (name) => (value) => {
    kept[name] = value;
  };
  const authProvider = {
    redirectUrl: callback,
    clientMetadata: { client_name: "Official client", redirect_uris: [callback], token_endpoint_auth_method: "none" },
    clientInformation: () => kept.client,
    saveClientInformation: keep("client"),
    tokens: () => kept.tokens,
    saveTokens: keep("tokens"),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep("verifier"),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep("discovery"),
    redirectToAuthorization: keep("consentUrl"),
    invalidateCredentials: () => delete kept.tokens,
  };
  return { kept, authProvider };
}

const identity = { name: "test", version: "1" };
const CLIENTS = [
  {
    name: "SDK 2.6 on 2026-07-28",
    client: () => new current.Client(identity, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    Transport: current.StreamableHTTPClientTransport,
    answer: (query) => query,
  },
  {
    name: "SDK 2.6 on a 2025 revision",
    client: () => new current.Client(identity, { versionNegotiation: { mode: "legacy" } }),
    Transport: current.StreamableHTTPClientTransport,
    answer: (query) => query,
  },
  {
    name: "SDK 1.32",
    client: () => new OlderClient(identity),
    Transport: OlderTransport,
    answer: (query) => query.get("code"),
  },
];

test.each(CLIENTS)(
  "$name signs in, refreshes, and is refused once revoked",
  async ({ client: make, Transport, answer }) => {
    const [odoo] = odoos;
    const tenant = await gateway.tenant(odoo, { dcr: true });
    const { kept, authProvider } = appStorage();
    const transport = () => new Transport(new URL(tenant.url), { authProvider });

    const first = transport();
    await expect(make().connect(first)).rejects.toThrow(/Unauthorized/i);
    const page = await open(kept.consentUrl);
    const shown = await page.locator("dl").innerText();
    for (const fact of ["Official client", new URL(callback).host, new URL(odoo.url).host])
      expect(shown).toContain(fact);
    await allow(page, "demo", odoo.keys.demo);
    const query = await returned(page);
    expect(query.get("iss")).toBe(issuerOf(tenant));
    expect(await page.context().cookies()).toMatchObject([{ name: `__Host-session-${tenant.slug}`, httpOnly: true }]);
    await first.finishAuth(answer(query));

    const client = make();
    await client.connect(transport());
    onTestFinished(() => client.close());
    expect(client.getInstructions()).toContain("odoo_context");
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain("odoo_create");
    const args = { model: "res.country", domain: [["code", "=", "BE"]], fields: ["name"] };
    const search = async () => (await client.callTool({ name: "odoo_search_read", arguments: args })).content[0].text;
    expect(await search()).toContain("Belgium");

    const revoke = (token) => postForm(`${issuerOf(tenant)}/oauth/token`, { client_id: kept.client.client_id, token });
    const before = kept.tokens;
    await revoke(before.access_token);
    expect(await search()).toContain("Belgium");
    const refreshed = kept.tokens;
    expect(refreshed.access_token).not.toBe(before.access_token);
    expect(refreshed.refresh_token).not.toBe(before.refresh_token);

    await revoke(refreshed.refresh_token);
    expect(await callStatus(connector(tenant.url, refreshed.access_token))).toBe(401);
    await expect(search()).rejects.toThrow(/Unauthorized/i);
    expect((await tenant.api("GET", "/tokens")).tokens).toEqual([]);
  },
);

async function consentPage(odoo) {
  const tenant = await gateway.tenant(odoo);
  const client = await registerClient(tenant, { redirect_uris: [callback] });
  return open(authorization(tenant, client, { redirect_uri: callback }).url);
}

test("Cancel needs no key, and returns to the app", async () => {
  const page = await consentPage(odoos[0]);
  await page.getByRole("button", { name: "Cancel" }).click();
  expect(Object.fromEntries(await returned(page))).toMatchObject({ error: "access_denied", state: "s1" });
});

onEachOdoo("the consent page", (odoo) => {
  test("explains a wrong key, keeps the choices, and then takes the right one", async () => {
    const page = await consentPage(odoo);
    await page.getByLabel("Read only").check();
    await allow(page, "demo", randomKey());
    expect(await page.getByRole("alert").innerText()).toContain("Odoo did not accept this login and key");
    expect(await page.getByLabel("Odoo login").inputValue()).toBe("demo");
    expect(await page.getByLabel("API key").inputValue()).toBe("");
    expect(await page.getByLabel("Read only").isChecked()).toBe(true);
    await allow(page, "demo", odoo.keys.demo);
    expect((await returned(page)).get("code")).toBeTruthy();
  });

  test("links into Odoo, and its steps lead to the button that makes a key", async () => {
    const page = await consentPage(odoo);
    await page.getByText("How to make an API key").click();
    const [menu, tab, button] = await page.locator("details strong").allInnerTexts();
    await page.goto(await page.locator("details a").getAttribute("href"));
    await page.locator("input[name=login]").fill("sales");
    await page.locator("input[name=password]").fill("sales");
    await page.locator("input[name=password]").press("Enter");
    await page.locator(".o_user_menu").click({ timeout: 90_000 });
    await page.getByRole("menuitem", { name: new RegExp(`^\\s*(${menu.replace(" or ", "|")})\\s*$`) }).click();
    await page.getByRole("tab", { name: tab, exact: true }).click();
    await expect.poll(() => page.getByRole("button", { name: button }).isVisible()).toBe(true);
  });
});
