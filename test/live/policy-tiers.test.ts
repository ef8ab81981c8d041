import { afterAll, expect, test } from "vitest";
import { isReadMethod } from "../../src/odoo/methods.ts";
import { execute, outcomeOf } from "./support/policy.ts";
import { startProxy } from "./support/proxy.ts";
import { onEachOdoo, useGateway } from "./support/suite.ts";
import { heldModels, outboundMethods, refusedModels } from "./tables/closed-tiers.ts";

const gateway = await useGateway();

onEachOdoo("every model of every tier, with an administrator's key", async (odoo) => {
  const proxy = await startProxy(odoo);
  const admin = await (await gateway.tenant(proxy)).as("admin");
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
  });

  test.for(outboundMethods)("held: %s", (method) => expectHeld(execute("res.partner", method, 1)));
});
