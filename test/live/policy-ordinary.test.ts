import { afterAll, expect, test } from "vitest";
import { ended } from "./support/files.ts";
import { create, outcomeOf, plantRecords, toolsWithoutRow } from "./support/policy.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";
import { ordinaryWork } from "./tables/ordinary.ts";
import { NEVER_ORDINARY, ordinaryCustomTools, ordinaryTools } from "./tables/ordinary-tools.ts";

const gateway = await useGateway();

onEachOdoo("ordinary work under default settings", async (odoo) => {
  const records = await plantRecords(odoo);
  const team = await gateway.tenant(odoo, { custom_tools: await ordinaryCustomTools(records) });
  const users = { admin: await team.as("admin"), demo: await team.as("demo"), sales: await team.as("sales") };
  afterAll(() => records.remove());

  const called = new Set();
  for (const [logins, title, call, proof, since = 0] of [...ordinaryWork, ...ordinaryTools]) {
    if (odoo.major < since) continue;
    test.for(logins)(`${title}, as %s`, async (login) => {
      const [me] = odoo.sql(`SELECT id, partner_id FROM res_users WHERE login = '${login}'`);
      const { ok } = users[login];
      const run = { ...records, name: unique("Work"), me, asUser: odoo.callAs(login), ok };
      const request = await call(run);
      called.add(request[0]);
      const sent = records.sent();

      expect(outcomeOf(await ended(users[login], users[login].call(...request)))).toBe("allowed");
      if (proof) expect(odoo.sql(`SELECT 1 FROM ${proof(run)}`)).toHaveLength(1);
      expect(records.sent()).toEqual(sent);
    });
  }

  test("says that a meeting's attendees were not mailed", async () => {
    const meeting = { name: records.tag, start: "2040-01-01 10:00", stop: "2040-01-01 11:00" };
    expect((await users.admin.ok(...create("calendar.event", meeting))).notes.join()).toContain("not mailed");
  });

  test("every tool has a row", async () => {
    expect(await toolsWithoutRow(gateway, odoo, called)).toEqual(NEVER_ORDINARY);
  });

  test.for([
    ["its own", { project_id: records.project, partner_id: records.customer }],
    ["its project's", { project_id: records.billableProject }],
  ])("the task that is held would really mail %s customer", async ([, values]) => {
    const before = records.sent().length;
    await records.make("project.task", values);
    expect(records.sent()).toHaveLength(before + 1);
  });
});
