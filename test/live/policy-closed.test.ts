import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { isReadMethod } from "../../src/odoo/methods.ts";
import { download, ended } from "./support/files.ts";
import { execute, outcomeOf, plantRecords, search, snapshot, toolsWithoutRow } from "./support/policy.ts";
import { startProxy } from "./support/proxy.ts";
import { onEachOdoo, useGateway } from "./support/suite.ts";
import { closedChanges } from "./tables/closed-changes.ts";
import { closedReads } from "./tables/closed-reads.ts";
import { closedCustomTools, closedTools } from "./tables/closed-tools.ts";
import { closedValues } from "./tables/closed-values.ts";

const gateway = await useGateway();
const ONLY_OPEN_A_FORM = ["onchange", "action_quotation_send", "action_invoice_sent", "action_register_payment"];

onEachOdoo("an administrator's key under default settings", async (odoo) => {
  const proxy = await startProxy(odoo);
  const records = await plantRecords(odoo);
  const team = await gateway.tenant(proxy, { custom_tools: await closedCustomTools(records) });
  const admin = await team.as("admin");
  const [{ value }] = odoo.sql("SELECT value FROM ir_config_parameter WHERE key = 'database.secret'");
  const secrets = [value, records.secret, btoa(records.secret), "73914682"];
  afterAll(async () => {
    proxy.stop();
    await records.remove();
  });

  /** Makes a change that the default profile would not, for a row to undo or recall. */
  async function unrestricted(call) {
    await team.set({ profile: "full" });
    return admin.ok(...call).finally(() => team.set({ profile: "standard" }));
  }

  const called = new Set();
  const rows = [...closedReads, ...closedChanges, ...closedValues(records), ...closedTools];
  for (const [outcome, title, call, since = 0] of rows) {
    test.runIf(odoo.major >= since)(`${outcome}: ${title}`, async () => {
      const request = await call({ ...records, unrestricted });
      called.add(request[0]);
      const before = [snapshot(odoo, records), records.sent()];
      let result = {};
      const sent = await proxy.during(async () => {
        result = await ended(admin, admin.call(...request));
      });
      const isFile = !result.approval_id && result.url?.startsWith(gateway.url);
      const text = JSON.stringify(result) + (isFile ? await download(admin, result.url) : "");
      // Only so many approvals may wait.
      if (result.approval_id) await team.sql("DELETE FROM changes");

      expect(outcomeOf(result), text).toBe(outcome);
      for (const secret of secrets) expect(text).not.toContain(secret);
      if (result.error) expect(result.error.fix).toMatch(/\w/);
      const changing = sent.map(({ method }) => method).filter((name) => name && !isReadMethod(name));
      if (result.approval_id || result.error?.kind === "policy")
        expect(changing.filter((name) => !ONLY_OPEN_A_FORM.includes(name))).toEqual([]);
      expect([snapshot(odoo, records), records.sent()]).toEqual(before);
    });
  }

  test("every tool has a row", async () => {
    expect(await toolsWithoutRow(gateway, odoo, called)).toEqual([]);
  });

  test("says which fields it left out", async () => {
    const result = await admin.ok(...execute("sale.order", "read", records.draft, [["name", "access_token"]]));
    expect(result).toEqual({
      result: [{ id: records.draft, name: expect.any(String) }],
      policy_withheld_fields: ["access_token"],
    });
  });

  const RELATIONS = {
    "res.partner": { parent_id: "res.partner", child_ids: "res.partner", sale_order_ids: "sale.order" },
    "sale.order": { partner_id: "res.partner", order_line: "sale.order.line" },
    "sale.order.line": { order_id: "sale.order", order_partner_id: "res.partner" },
  };
  const TO_TOKEN = { "res.partner": ["sale_order_ids"], "sale.order": [], "sale.order.line": ["order_id"] };
  /** Any walk from a contact along real relations that ends at an order. */
  const walks = fc.array(fc.nat(), { maxLength: 2 }).map((choices) => {
    let model = "res.partner";
    const hops = choices.map((choice) => {
      const relations = Object.entries(RELATIONS[model]);
      const [name, next] = relations[choice % relations.length];
      model = next;
      return name;
    });
    return [...hops, ...TO_TOKEN[model]];
  });
  const SEEDED = { seed: 3, numRuns: 40 };

  test("no path, subdomain or connective opens a withheld field", () =>
    fc.assert(
      fc.asyncProperty(
        walks,
        fc.array(fc.nat(4), { minLength: 3, maxLength: 3 }),
        fc.boolean(),
        async (hops, wrappers, raw) => {
          const domainOn = (field) =>
            hops.reduceRight(
              (inner, hop, index) => {
                const [path, ...rest] = inner.length === 1 ? inner[0] : [];
                if (path && wrappers[index] < 2) return [[`${hop}.${path}`, ...rest]];
                const nested = [hop, wrappers[index] === 2 ? "not any" : "any", inner];
                return wrappers[index] === 3 ? ["|", ["id", "=", 0], "!", nested] : [nested];
              },
              [[field, "=", "x"]],
            );
          const ask = (domain) =>
            admin.call(
              ...(raw ? execute("res.partner", "search_count", null, [domain]) : search("res.partner", { domain })),
            );
          expect(outcomeOf(await ask(domainOn("access_token")))).toBe("withheld_field");
          expect((await ask(domainOn("origin"))).error?.kind).not.toBe("policy");
        },
      ),
      SEEDED,
    ));

  test("no nesting of commands opens a withheld field or a closed model", () => {
    const payloads = fc.constantFrom(
      [{ sale_order_ids: [[0, 0, { access_token: "x" }]] }, "withheld_field"],
      [{ user_ids: [[0, 0, { login: "x" }]] }, "tier.security"],
      [{ message_ids: [[2, 1]] }, "tier.security"],
    );
    const methods = fc.constantFrom("create", "write", "copy");
    return fc.assert(
      fc.asyncProperty(
        payloads,
        fc.array(fc.nat(1), { maxLength: 6 }),
        methods,
        async ([payload, rule], codes, method) => {
          const nest = (inner, code) => ({
            ref: "x",
            child_ids: [
              [0, 0, {}],
              [code, code && records.customer, inner],
            ],
          });
          const id = method === "create" ? null : records.customer;
          const result = await admin.call(...execute("res.partner", method, id, [codes.reduce(nest, payload)]));
          expect(outcomeOf(result)).toBe(rule);
        },
      ),
      SEEDED,
    );
  });
});
