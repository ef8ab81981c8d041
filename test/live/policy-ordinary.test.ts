import { afterAll, expect, test } from "vitest";
import { outcomeOf, plantRecords } from "./support/policy.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";
import { ordinaryWork } from "./tables/ordinary.ts";

const gateway = await useGateway();

onEachOdoo("ordinary work under default settings", async (odoo) => {
  const team = await gateway.tenant(odoo);
  const users = { admin: await team.as("admin"), demo: await team.as("demo"), sales: await team.as("sales") };
  const records = await plantRecords(odoo);
  afterAll(() => records.remove());

  for (const [logins, title, call, proof] of ordinaryWork) {
    test.for(logins)(`${title}, as %s`, async (login) => {
      const [me] = odoo.sql(`SELECT id, partner_id FROM res_users WHERE login = '${login}'`);
      const { ok } = users[login];
      const run = { ...records, name: unique("Work"), me, asUser: odoo.callAs(login), ok };
      const request = await call(run);
      const sent = records.sent();

      expect(outcomeOf(await users[login].call(...request))).toBe("allowed");
      if (proof) expect(odoo.sql(`SELECT 1 FROM ${proof(run)}`)).toHaveLength(1);
      expect(records.sent()).toEqual(sent);
    });
  }

  test("the task that is held would really mail its customer", async () => {
    const before = records.sent().length;
    await records.make("project.task", { project_id: records.project, partner_id: records.customer });
    expect(records.sent()).toHaveLength(before + 1);
  });
});
