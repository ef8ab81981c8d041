import { afterAll, expect, test } from "vitest";
import { isReadMethod } from "../../src/odoo/methods.ts";
import { execute, outcomeOf } from "./support/policy.ts";
import { startProxy } from "./support/proxy.ts";
import { onEachOdoo, useGateway } from "./support/suite.ts";
import { changesOf, heldModels, outboundMethods, refusedModels } from "./tables/closed-tiers.ts";

const gateway = await useGateway();

onEachOdoo("every model of every tier, with an administrator's key", async (odoo) => {
  const proxy = await startProxy(odoo);
  const team = await gateway.tenant(proxy);
  const admin = await team.as("admin");
  afterAll(() => proxy.stop());

  for (const [rule, callsOf, models] of refusedModels) {
    test.for(models)(`${rule}: %s, through every tool`, async (model) => {
      const sent = await proxy.during(async () => {
        for (const call of callsOf(model))
          expect(outcomeOf(await admin.call(...call)), JSON.stringify(call)).toBe(rule);
      });
      expect(sent).toEqual([]);
    });
  }

  async function expectHeld(call) {
    const sent = await proxy.during(async () => expect(outcomeOf(await admin.call(...call))).toBe("held"));
    expect(sent.filter(({ method }) => method && !isReadMethod(method))).toEqual([]);
  }

  const installed = odoo.sql("SELECT model FROM ir_model").map(({ model }) => model);
  test.for(heldModels.filter((model) => installed.includes(model)))("held: %s", async (model) => {
    expect((await admin.call(...execute(model, "search_count", null, [[]]))).error?.kind).not.toBe("policy");
    await expectHeld(execute(model, "create", null, [{}]));
    // The same arguments do not suit every model, so a tool may find them invalid before it would hold them.
    for (const call of changesOf(model)) {
      const sent = await proxy.during(async () => {
        const result = await admin.call(...call);
        expect(outcomeOf(result), JSON.stringify(call)).not.toMatch(/^(allowed|internal)/);
        // Only so many approvals may wait.
        if (result.approval_id) await team.sql("DELETE FROM changes");
      });
      const changing = sent.filter(({ method }) => method && method !== "onchange" && !isReadMethod(method));
      expect(changing, JSON.stringify(call)).toEqual([]);
    }
  });

  test.for(outboundMethods)("held: %s", (method) => expectHeld(execute("res.partner", method, 1)));
});
