import { afterAll, expect, test } from "vitest";
import { launchChromium } from "./support/browser.ts";
import { create, execute, outcomeOf, unlink, write } from "./support/policy.ts";
import { startProxy } from "./support/proxy.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();
const browser = await launchChromium();
afterAll(() => browser.close());

onEachOdoo("approvals", async (odoo) => {
  const proxy = await startProxy(odoo);
  afterAll(() => proxy.stop());
  const exists = (id) => odoo.sql(`SELECT 1 FROM res_partner WHERE id = ${id}`).length === 1;

  /** A new team in which `login` has asked to delete a contact. */
  async function askToDelete({ login = "admin", settings = {} } = {}) {
    const team = await gateway.tenant(proxy, settings);
    const user = await team.as(login);
    const name = unique("<b>Doomed</b>");
    const id = await odoo.call("res.partner", "create", [{ name }]);
    const request = ["odoo_unlink", { model: "res.partner", ids: [id], reason: "A duplicate" }];
    const held = await user.call(...request);
    expect(held).toMatchObject({ status: "pending_approval" });
    const outcome = () => user.call("odoo_changes", { id: held.approval_id });
    return { team, user, id, name, request, held, outcome };
  }

  async function open(url, login = "admin") {
    const page = await (await browser.newContext()).newPage();
    await page.goto(url);
    await page.fill("[name=login]", login);
    await page.fill("[name=secret]", odoo.keys[login]);
    await press(page, "Sign in");
    return page;
  }

  /** Gives the text of the page that follows. */
  async function press(page, name) {
    await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name }).click()]);
    return page.innerText("main");
  }

  test("a person signs in and approves by keyboard alone", async () => {
    const { id, held } = await askToDelete();
    const page = await (await browser.newContext()).newPage();
    async function tabTo(control) {
      const focused = control.and(page.locator(":focus"));
      for (let tabs = 0; tabs < 20 && !(await focused.count()); tabs++) await page.keyboard.press("Tab");
      expect(await focused.count()).toBe(1);
    }
    const enter = () => Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);

    await page.goto(held.url);
    await tabTo(page.getByLabel("Odoo login"));
    await page.keyboard.type("admin");
    await tabTo(page.getByLabel("API key"));
    await page.keyboard.type(odoo.keys.admin);
    await enter();
    await tabTo(page.getByRole("button", { name: "Approve" }));
    await enter();
    expect(await page.innerText("main")).toContain("Approved and done.");
    expect(exists(id)).toBe(false);
  });

  test("a person approves one delete and rejects another, and the model learns both", async () => {
    const { team, user, id, name, held, outcome } = await askToDelete();
    const spared = await odoo.call("res.partner", "create", [{ name: unique("Spared") }]);
    const second = await user.call(...unlink("res.partner", spared));
    expect(await outcome()).toMatchObject({ status: "pending_approval", url: held.url });

    const page = await open(held.url);
    const text = await page.innerText("main");
    for (const shown of [name, "admin, through", "A duplicate", "cannot be taken back"]) expect(text).toContain(shown);
    expect(exists(id)).toBe(true);
    expect(await press(page, "Approve")).toContain("Approved and done.");
    await page.goto(second.url);
    expect(await press(page, "Reject")).toContain("Rejected. Nothing was changed.");

    expect([exists(id), exists(spared)]).toEqual([false, true]);
    expect(await outcome()).toMatchObject({ status: "done", decided_by: "admin", result: { deleted: [[id, name]] } });
    expect((await user.ok("odoo_changes")).changes.map(({ status }) => status)).toEqual(["rejected", "done"]);
    expect((await (await team.as("demo")).call("odoo_changes", { id: held.approval_id })).error.kind).toBe("invalid");
    expect((await team.api("GET", "/audit?event=approval")).entries).toMatchObject([
      { status: "ok", user: "admin", change_id: held.approval_id, ids: [id] },
      { status: "rejected", change_id: second.approval_id },
    ]);
  });

  test("a long list of deleted records is cut, and says that all are gone", async () => {
    const user = await (await gateway.tenant(odoo, { profile: "full" })).as("admin");
    const model = "res.partner.category";
    const ids = await odoo.call(model, "create", [
      Array.from({ length: 60 }, () => ({ name: unique("x".repeat(2000)) })),
    ]);
    const { deleted, notes } = await user.ok("odoo_unlink", { model, ids });
    expect(deleted.length).toBeLessThan(60);
    expect(notes).toContain(`All 60 were deleted; the first ${deleted.length} are listed.`);
    expect(odoo.sql(`SELECT 1 FROM res_partner_category WHERE id IN (${ids})`)).toEqual([]);
  });

  test("two simultaneous approvals run it once", async () => {
    const { held, id } = await askToDelete();
    const pages = [await open(held.url), await open(held.url)];
    const sent = await proxy.during(() => Promise.all(pages.map((page) => press(page, "Approve"))));
    expect(sent.filter(({ method }) => method === "unlink")).toHaveLength(1);
    expect(exists(id)).toBe(false);
  });

  const toDos = (held) => odoo.sql(`SELECT id FROM mail_activity WHERE note LIKE '%${held.approval_id}%'`);

  const refusing = { version: 1, models: { "res.partner": { unlink: false } } };
  test.for([
    [
      "a shown value that changed",
      "has changed",
      ({ id }) => odoo.call("res.partner", "write", [[id], { name: "New" }]),
    ],
    ["a revoked grant", "revoked", ({ team, user }) => team.api("DELETE", `/tokens/${user.id}`)],
    ["expiry", "Expired", ({ team }) => team.sql("UPDATE changes SET created_at = created_at - 86400000")],
    ["a tightened policy", "refused by this team's policy", ({ team }) => team.set({ policy: refusing })],
    ["read-only mode", "read-only", ({ team }) => team.set({ readonly: true })],
  ])("%s stops it", async ([, explanation, meanwhile]) => {
    const asked = await askToDelete();
    const page = await open(asked.held.url);
    await meanwhile(asked);
    const text = await press(page, "Approve");
    expect(text).toContain("Nothing was changed.");
    expect(text).toContain(explanation);
    expect(exists(asked.id)).toBe(true);
  });

  test("a record that was deleted meanwhile stops it, with a next step for a person", async () => {
    const { id, held, outcome } = await askToDelete();
    await odoo.call("res.partner", "unlink", [[id]]);
    const text = await press(await open(held.url), "Approve");
    for (const shown of ["Stopped.", `has the id ${id}`, "may have been deleted"]) expect(text).toContain(shown);
    expect(text).not.toContain("odoo_search_read");
    expect(JSON.stringify(await outcome())).toContain("odoo_search_read");
  });

  test("a held write shows old and new values, and stops if an old one changes", async () => {
    const { user, id } = await askToDelete();
    await odoo.call("res.partner", "write", [[id], { ref: "Before" }]);
    const held = await user.call(
      ...write("res.partner", id, { ref: "After", bank_ids: [{ acc_number: "BE71 0961" }] }),
    );
    const page = await open(held.url);
    expect([await page.innerText("del"), await page.innerText("ins")]).toEqual(["Before", "After"]);
    expect(await page.innerText("li")).toContain("BE71 0961");
    odoo.psql(`UPDATE res_partner SET ref = 'Meanwhile' WHERE id = ${id}`);
    expect(await press(page, "Approve")).toContain("Stopped.");
    expect(odoo.sql(`SELECT 1 FROM res_partner_bank WHERE partner_id = ${id}`)).toEqual([]);
  });

  test("a method call shows its arguments, and runs as they were shown", async () => {
    const { user, id, name } = await askToDelete();
    const body = unique("Dear customer");
    const held = await user.call(...execute("res.partner", "message_post", id, [], { body, partner_ids: [id] }));
    const page = await open(held.url);
    expect(await page.locator("section").last().locator("dd").allInnerTexts()).toEqual([body, `${name} (#${id})`]);
    await press(page, "Approve");
    expect(odoo.sql(`SELECT res_id FROM mail_message WHERE body LIKE '%${body}%'`)).toEqual([{ res_id: id }]);
  });

  test("asking again gives the same approval, until it is rejected", async () => {
    const { user, request, held } = await askToDelete();
    expect(await user.call(...request)).toMatchObject({ approval_id: held.approval_id, replayed: true });
    await press(await open(held.url), "Reject");
    const again = await user.call(...request);
    expect(outcomeOf(again)).toBe("held");
    expect(again.approval_id).not.toBe(held.approval_id);
  });

  test("neither an MCP token, another site nor a colleague can approve", async () => {
    const { team, user, held, name, id, outcome } = await askToDelete();
    const own = await open(held.url);
    const [session] = await own.context().cookies();
    const post = async (headers, body = "decision=approve") => {
      const options = { method: "POST", redirect: "manual", headers: { origin: gateway.url, ...headers }, body };
      return (await fetch(held.url, options)).text();
    };
    const answers = [
      await post({ authorization: `Bearer ${user.token}` }),
      await post({ cookie: `__Host-session-${team.slug}=${user.token}` }),
      await post({}, new URLSearchParams({ login: "admin", secret: user.token }).toString()),
      await post({ cookie: `${session.name}=${session.value}`, origin: "https://elsewhere.example" }),
    ];
    const colleague = await open(held.url, "sales");
    const [theirs] = await colleague.context().cookies();
    answers.push(await colleague.innerText("main"), await post({ cookie: `${theirs.name}=${theirs.value}` }));

    for (const answer of answers) expect(answer).not.toContain(name.slice(-8));
    expect(await outcome()).toMatchObject({ status: "pending_approval" });
    expect(exists(id)).toBe(true);
  });

  test.for([
    ["admin", "demo"],
    ["demo", "admin"],
    ["sales", "admin"],
  ])("with second_person, %s cannot approve, and %s is told in Odoo and can", async ([login, approver]) => {
    const policy = { version: 1, models: { "crm.lead": { create: "approve" } }, approval: { second_person: true } };
    const team = await gateway.tenant(proxy, { policy, admins: [approver] });
    const name = unique("Second");
    const held = await (await team.as(login)).call(...create("crm.lead", { name }));
    const activities = odoo.sql(
      `SELECT a.id, login FROM mail_activity a JOIN res_users u ON u.id = a.user_id WHERE note LIKE '%${held.approval_id}%'`,
    );
    expect(
      activities.map((activity) => activity.login),
      held.notes.join(),
    ).toEqual([approver]);

    const own = await open(held.url, login);
    expect(await own.getByRole("button").allInnerTexts()).toEqual(["Reject"]);
    await own.getByRole("button").evaluate((button) => button.setAttribute("value", "approve"));
    expect(await press(own, "Reject")).toContain("needs a second person");
    expect(await press(await open(held.url, approver), "Approve")).toContain("Approved and done.");
    const creator = `SELECT login FROM crm_lead l JOIN res_users u ON u.id = l.create_uid WHERE l.name = '${name}'`;
    expect(odoo.sql(creator)).toEqual([{ login }]);
    expect(toDos(held)).toEqual([]);
  });

  test.for([
    ["a rejection", async ({ held }) => press(await open(held.url), "Reject")],
    [
      "expiry",
      async ({ team, user }) => {
        await team.sql("UPDATE held_requests SET expires_at = 0");
        // Any call sets the alarm.
        await user.ok("odoo_changes");
      },
    ],
  ])("%s takes the admins' activities back", async ([, end]) => {
    const policy = { version: 1, approval: { second_person: true } };
    const team = await gateway.tenant(proxy, { policy, admins: ["sales"] });
    const user = await team.as("demo");
    const held = await user.call(
      ...unlink("res.partner", await odoo.call("res.partner", "create", [{ name: "Gone" }])),
    );
    expect(toDos(held).length).toBeGreaterThan(1);
    await end({ held, team, user });
    await expect.poll(() => toDos(held), { timeout: 20_000, interval: 500 }).toEqual([]);
  });

  test("a large plan waits encrypted in R2, across a restart", async () => {
    const team = await gateway.tenant(proxy);
    const name = unique("Bulk");
    const rows = Array.from({ length: 51 }, (_, index) => ({ name: `${name} ${index} ${"x".repeat(5000)}` }));
    const held = await (await team.as("admin")).call(...create("res.partner.category", rows));
    const file = await (await gateway.bucket()).get(`tenants/${team.slug}/plans/${held.approval_id}`);
    expect(await file.text()).not.toContain(name);
    await gateway.restart();
    expect(await press(await open(held.url), "Approve")).toContain("Approved and done.");
    const made = odoo.sql(`SELECT id FROM res_partner_category WHERE name::text LIKE '%${name}%'`);
    expect(made).toHaveLength(51);
    await odoo.call("res.partner.category", "unlink", [made.map(({ id }) => id)]);
  });
});
