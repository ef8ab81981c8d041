import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { press, readQrCode, signIn, useBrowser } from "./support/browser.ts";
import { connector } from "./support/mcp.ts";
import { authorization, callStatus } from "./support/oauth.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();
const { open, callback } = await useBrowser();

const said = (page) => page.getByRole("status").innerText();
const copyable = (page) => page.locator(".copy code").first().innerText();

onEachOdoo("the console", (odoo) => {
  test("leads from an invitation to an approved change, its audit and a revocation", { timeout: 240_000 }, async () => {
    const operator = await open(`${gateway.url}/admin`);
    await operator.getByLabel("Operator token").fill(gateway.env.ADMIN_TOKEN);
    await press(operator, "Sign in");
    await press(operator, "Invitations", "link");
    await operator.getByLabel("Who it is for").fill("Acme");
    await press(operator, "Make link");

    const slug = `acme-${odoo.major}`;
    const admin = await open(await copyable(operator));
    await admin.getByLabel("Odoo address").fill(`${odoo.url}/web?debug=1#action=12&model=res.partner&view_type=list`);
    await admin.getByLabel("Short name").fill(slug);
    await press(admin, "Add team");
    const hosting = odoo.version.startsWith("saas") ? ", on Odoo Online" : "";
    expect(await said(admin)).toBe(
      `Found Odoo ${odoo.version} Community${hosting} at ${odoo.url}, with the database ${odoo.db}.`,
    );
    await press(admin, "Open the team's console", "link");
    await signIn(admin, "admin", odoo.keys.admin);
    const url = await copyable(admin);
    expect(url).toBe(`${gateway.url}/t/${slug}/mcp`);

    await press(admin, "Policy", "link");
    await admin.getByLabel("Nobody approves their own request").check();
    await press(admin, "Save policy");
    await press(admin, "Apps", "link");
    await admin.getByLabel("Name").fill("Chat app");
    await admin.getByLabel("Callback URLs").fill(callback);
    await press(admin, "Register");

    const flow = authorization({ url }, { client_id: await copyable(admin) }, { redirect_uri: callback });
    const member = await open(flow.url);
    await signIn(member, "demo", odoo.keys.demo, "Allow");
    const { access_token } = await flow.redeem(new URL(member.url()).searchParams.get("code"));
    const assistant = connector(url, access_token);
    const name = unique("Journey");
    const { ids } = await assistant.ok("odoo_create", { model: "res.partner", values: [{ name }] });
    await assistant.call("odoo_unlink", { model: "res.partner", ids, reason: "A duplicate" });

    // Consent has signed the member's browser in, and that signs their phone in.
    await member.goto(url.replace(/mcp$/, "phone"));
    await press(member, "Show a code");
    const phone = await open(await readQrCode(member));
    await press(phone, "Sign in");
    await phone.getByRole("link", { name }).click();
    await phone.getByText("A team admin other than you must approve").waitFor();
    expect((await phone.goto(url.replace(/mcp$/, "admin/approvals"))).status()).toBe(403);

    await press(admin, "Approvals", "link");
    await admin.getByRole("link", { name }).click();
    await admin.waitForURL(/approvals\/c/);
    await press(admin, "Approve");
    expect(await said(admin)).toContain("Approved and done");
    expect(odoo.sql(`SELECT id FROM res_partner WHERE id = ${ids[0]}`)).toEqual([]);

    await press(admin, "Open the console", "link");
    await press(admin, "Audit", "link");
    await press(admin, "Verify the chain");
    expect(await said(admin)).toContain("The audit is intact");
    await admin.getByLabel("Tool", { exact: true }).fill("odoo_unlink");
    await press(admin, "Filter");
    expect(await admin.locator("#entries tbody tr").allInnerTexts()).toEqual([
      expect.stringMatching(/admin.*Approval: odoo_unlink.*asked by demo.*OK/s),
      expect.stringMatching(/demo.*Chat app.*odoo_unlink.*Held/s),
    ]);
    const [download] = await Promise.all([admin.waitForEvent("download"), admin.getByText("Download CSV").click()]);
    expect((await readFile(await download.path(), "utf8")).trim().split("\n")).toHaveLength(3);

    await press(admin, "Members", "link");
    expect(await callStatus(assistant)).toBe(200);
    await press(admin, "Revoke Chat app of demo");
    expect(await callStatus(assistant)).toBe(401);
    await phone.goto(url.replace(/mcp$/, "activity"));
    expect(await phone.title()).toBe("Sign in");

    await press(operator, "Teams", "link");
    expect(await operator.getByRole("row", { name: slug }).innerText()).toMatch(
      /Community.*Healthy.*1 member, \d+ calls/s,
    );
  });
});
