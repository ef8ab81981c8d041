import axe from "axe-core";
import { afterAll, expect, test } from "vitest";
import { launchChromium, press, readQrCode, signIn } from "./support/browser.ts";
import { homeOf } from "./support/console.ts";
import { ROUTES } from "./support/console-routes.ts";
import { authorization, registerClient } from "./support/oauth.ts";
import { odoos, unique, useGateway } from "./support/suite.ts";

const HOSTILE = `</textarea>"'><img src=x onerror=alert(1)>`;
const SIZES = { wide: { width: 1200, height: 800 }, narrow: { width: 360, height: 740 } };

const [odoo] = odoos;
const gateway = await useGateway();
const browser = await launchChromium();
afterAll(() => browser.close());

const tenant = await gateway.tenant(odoo, {
  admins: [HOSTILE],
  policy: {
    version: 1,
    fields: { withhold: ["res.partner.vat", "res.partner.emial"] },
    models: {
      "res.partner": { write: "approve" },
      "hr.*": { read: false },
      "crm.lead": { call: ["action_set_won"], schema: false, reason: HOSTILE },
    },
  },
  custom_tools: [{ name: "add_prospect", description: HOSTILE, model: "res.partner", action_id: 1 }],
});
await gateway.tenant(odoo, { enabled: false });
const home = homeOf(tenant);
const client = await registerClient(tenant, { name: HOSTILE });
const assistant = await authorization(tenant, client).connect({ login: "admin", secret: odoo.keys.admin });
await tenant.as("admin", { name: HOSTILE });
await tenant.as("demo", { name: "n8n" });
const { ids } = await assistant.ok("odoo_create", {
  model: "res.partner",
  values: [{ name: unique(HOSTILE), email: "buyer@example.com" }],
});
afterAll(() => odoo.call("res.partner", "unlink", [ids]));
const held = await assistant.call("odoo_unlink", { model: "res.partner", ids, reason: HOSTILE });
const message = await assistant.call("odoo_communication", {
  model: "res.partner",
  res_id: ids[0],
  sub_action: "send_message",
  body: `# Offer\n**Dear** ${HOSTILE}\n\n- see [the terms](https://example.com/terms)\n\n| Item | Price |\n|-|-|\n| Desk | 5 |`,
});
const change = await assistant.call("odoo_write", {
  model: "res.partner",
  ids,
  values: { type: "invoice", child_ids: [{ name: HOSTILE, type: "delivery" }] },
});
const exported = await assistant.ok("odoo_export", { model: "res.country", fields: ["name"], format: "csv" });
const awaited = await assistant.ok("odoo_import", { model: "res.partner" });
await assistant.call("odoo_search_read", { model: "ir.config_parameter" });

const page = await browser.newPage();
const seen = [];
const violations = [];
page.on("console", (message) => /Content Security Policy/i.test(message.text()) && violations.push(message.text()));

/** Checks the page as it stands. With SCREENSHOTS set to a folder, it also leaves pictures there. */
async function inspect(name) {
  seen.push(new URL(page.url()).pathname);
  await page.evaluate(axe.source);
  for (const [size, viewport] of Object.entries(SIZES)) {
    await page.setViewportSize(viewport);
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      const where = `${name}-${size}-${colorScheme}`;
      const found = await page.evaluate(() => globalThis.axe.run({ resultTypes: ["violations"] }));
      expect
        .soft(
          found.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          where,
        )
        .toEqual([]);
      const { SCREENSHOTS: folder } = process.env;
      if (folder) await page.screenshot({ path: `${folder}/${where}.png`, fullPage: true, caret: "initial" });
    }
    expect
      .soft(await page.evaluate(() => document.documentElement.scrollWidth), name)
      .toBeLessThanOrEqual(viewport.width);
  }
  expect.soft(await page.locator("img").count(), name).toBe(0);
  expect.soft(violations.splice(0), name).toEqual([]);
}

async function visit(name, url) {
  await page.goto(url);
  await inspect(name);
}

test("the operator's pages pass axe", { timeout: 300_000 }, async () => {
  await visit("welcome", gateway.url);
  await visit("operator-sign-in", `${gateway.url}/admin`);
  await page.getByLabel("Operator token").fill(gateway.env.ADMIN_TOKEN);
  await press(page, "Sign in");
  await inspect("operator-teams");
  await visit("operator-team", `${gateway.url}/admin/teams/${tenant.slug}`);
  await visit("operator-new", `${gateway.url}/admin/new`);
  await page.getByLabel("Odoo address").fill(odoo.url);
  await page.getByLabel("Short name").fill(HOSTILE);
  await press(page, "Add team");
  await inspect("operator-new-mistake");
  expect(await page.getByLabel("Short name").inputValue()).toBe(HOSTILE);
  await page.goto(`${gateway.url}/admin/invitations`);
  await page.getByLabel("Who it is for").fill(HOSTILE);
  await press(page, "Make link");
  await inspect("operator-invitations");
  await visit("invited", await page.locator(".copy code").innerText());
  await page.getByLabel("Odoo address").fill(`${odoo.url}/web?db=${odoo.db}`);
  await page.getByLabel("Short name").fill("invited");
  await press(page, "Add team");
  await inspect("invited-done");
});

test("a member's pages pass axe", { timeout: 300_000 }, async () => {
  await visit("consent", authorization(tenant, client).url);
  await visit("sign-in", home);
  await signIn(page, "admin", "a password");
  await inspect("sign-in-mistake");
  await signIn(page, "admin", odoo.keys.admin);
  await inspect("connect");
  expect(await page.locator("main").innerText()).toContain("Claude and ChatGPT cannot reach this URL");
  for (const name of ["activity", "connections", "key"]) await visit(name, home + name);
  await page.goto(`${home}tokens`);
  await page.getByLabel("Name").fill("Nightly report");
  await page.getByLabel("API key").fill(odoo.keys.admin);
  await press(page, "Make token");
  await inspect("tokens");
  expect(await page.locator("table").innerText()).toContain(HOSTILE);
  await page.goto(`${home}phone`);
  await press(page, "Show a code");
  await inspect("phone");
  await visit("handoff", await readQrCode(page));
  await visit("approval", held.url);
  await visit("approval-message", message.url);
  await visit("approval-lines", change.url);
  await visit("file", `${exported.url}?page`);
  await visit("upload", awaited.upload_url);
  await visit("not-found", `${home}nothing`);
});

test("a team admin's pages pass axe", { timeout: 300_000 }, async () => {
  for (const name of ["settings", "approvals", "members", "clients", "audit", "support", "policy/json"]) {
    await visit(name.replace("/", "-"), `${home}admin/${name}`);
  }
  expect(JSON.parse(await page.getByLabel("Policy as JSON").inputValue()).models["crm.lead"].reason).toBe(HOSTILE);
  await visit("tools", `${home}admin/tools?edit=add_prospect`);
  expect(await page.getByLabel("Description").inputValue()).toBe(HOSTILE);
  await page.goto(`${home}admin/policy`);
  await page.getByLabel("On the model").fill("hr.employee");
  await press(page, "Check");
  await inspect("policy");
});

test("no page was left out", () => {
  const pages = ROUTES.filter(({ method, path }) => method === "GET" && !/\.\w+$|^\/admin\/$/.test(path));
  const wasSeen = ({ path }) => seen.some((pathname) => new URLPattern({ pathname: path }).test({ pathname }));
  expect(pages.filter((route) => !wasSeen(route))).toEqual([]);
});
