import { describe, expect, test } from "vitest";
import { countPartners, createPartner, SEARCH } from "./support/partners.ts";
import { proxiedTenant } from "./support/proxied.ts";
import { answering, failing, LOSSES, losing, transportOf, transportsOf } from "./support/proxy.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();
const isCreate = ({ method }) => method === "create";
const always = () => true;

onEachOdoo("faults", (odoo) => {
  async function expectOneUnknown({ proxy, client }, name, first) {
    expect(first.error).toMatchObject({
      kind: "unknown_outcome",
      fix: expect.stringMatching(/odoo_search_read|odoo_changes/),
    });
    expect(await client.call(...createPartner(name))).toMatchObject({
      error: { kind: "unknown_outcome" },
      replayed: true,
    });
    expect(proxy.seen.filter((seen) => isCreate(seen) && seen.body.includes(name))).toHaveLength(1);
    expect(await countPartners(odoo, name)).toBe(1);
  }

  describe.each(["auto", ...transportsOf(odoo)])("over %s", (transport) => {
    test("a create whose reply is lost leaves one record and unknown_outcome, however often it is asked", async () => {
      const { proxy, tenant, client } = await proxiedTenant(gateway, odoo, { transport });
      const losses = { ...LOSSES, "is refused by a firewall": answering(403), hangs: () => {} };
      for (const [what, lose] of Object.entries(losses)) {
        if (what === "hangs") await tenant.set({ timeout_s: 3 });
        const name = unique(`Reply ${what}`);
        proxy.intercept = failing(isCreate, losing(lose));
        await expectOneUnknown({ proxy, client }, name, await client.call(...createPartner(name)));
      }
      expect(await tenant.audit({ status: "unknown_outcome" })).toHaveLength(Object.keys(losses).length);
    });

    test("a read outlives a lost reply and a 429, on the same transport", async () => {
      const { proxy, client } = await proxiedTenant(gateway, odoo, { transport });
      const expected = await client.ok(...SEARCH);
      for (const fault of [...Object.values(LOSSES).map(losing), answering(429, { "retry-after": "1" })]) {
        proxy.intercept = failing(always, fault, 1);
        const seen = await proxy.during(async () => expect(await client.ok(...SEARCH)).toEqual(expected));
        expect(seen.map(transportOf)).toEqual(Array(2).fill(transport === "auto" ? transportsOf(odoo)[0] : transport));
      }
    });
  });

  test("a 429 on a create is reported, and the same create can then be made", async () => {
    const { proxy, client } = await proxiedTenant(gateway, odoo);
    const name = unique("Busy");
    proxy.intercept = failing(isCreate, answering(429, { "retry-after": "7" }), 1);
    expect((await client.call(...createPartner(name))).error).toMatchObject({ kind: "rate_limited", retry_after_s: 7 });
    expect(await countPartners(odoo, name)).toBe(0);
    expect(await client.ok(...createPartner(name))).not.toHaveProperty("replayed");
    expect(await countPartners(odoo, name)).toBe(1);
  });

  test("a runtime killed during a create does not send it again", async () => {
    const { proxy, tenant, client } = await proxiedTenant(gateway, odoo);
    const name = unique("Killed");
    const committed = Promise.withResolvers();
    proxy.intercept = failing(isCreate, losing(committed.resolve), 1);
    const cutOff = expect(client.call(...createPartner(name))).rejects.toThrow();
    await committed.promise;
    await gateway.restart({ crash: true });
    await cutOff;
    await expectOneUnknown({ proxy, client }, name, await client.call(...createPartner(name)));
    expect(await tenant.audit({ status: "unknown_outcome" })).toMatchObject([{ tool: "odoo_create", user: "admin" }]);
    expect(await tenant.api("GET", "/audit/verify")).toMatchObject({ ok: true });

    await client.ok(...createPartner(name, { request_key: "on purpose" }));
    expect(await countPartners(odoo, name)).toBe(2);
  });
});
