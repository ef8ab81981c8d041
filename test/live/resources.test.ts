import { expect, it } from "vitest";
import { postLegacy } from "./support/mcp.ts";
import { onEachOdoo, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

const read = async (user, uri) => (await user.post("resources/read", { uri })).json();

onEachOdoo("resources", (odoo) => {
  const id = odoo.ref("sale.sale_order_7");
  const ORDER = `odoo://record/sale.order/${id}`;

  it("give what their tools give, in both eras, and are audited as those", async () => {
    const tenant = await gateway.tenant(odoo);
    const admin = await tenant.as("admin");
    for (const [uri, tool, args] of [
      [ORDER, "odoo_read", { model: "sale.order", ids: [id] }],
      ["odoo://schema/sale.order", "odoo_describe", { model: "sale.order" }],
    ]) {
      const contents = [{ uri, mimeType: "application/json", text: await admin.text(tool, args) }];
      expect((await read(admin, uri)).result).toMatchObject({ contents, ttlMs: 0, cacheScope: "private" });
      const message = { jsonrpc: "2.0", id: 1, method: "resources/read", params: { uri } };
      expect((await postLegacy(tenant.url, admin.token, message)).replies[0].result).toEqual({ contents });
      expect((await tenant.audit()).filter((entry) => entry.tool === tool)).toHaveLength(3);
    }
  });

  it("are bound by Odoo's rights and by the policy", async () => {
    const tenant = await gateway.tenant(odoo, { policy: { version: 1, models: { "crm.*": { read: false } } } });
    const [admin, sales] = [await tenant.as("admin"), await tenant.as("sales")];
    expect((await read(sales, ORDER)).error).toMatchObject({ code: -32602 });
    for (const uri of ["odoo://record/crm.lead/1", "odoo://schema/crm.lead", "odoo://record/ir.config_parameter/1"]) {
      expect((await read(admin, uri)).error).toMatchObject({ code: -32602, data: { kind: "policy" } });
    }
  });

  it("name the cause when there is no such record or model", async () => {
    const admin = await (await gateway.tenant(odoo)).as("admin");
    for (const [uri, cause] of [
      ["odoo://record/sale.order/99999999", "99999999"],
      ["odoo://schema/sale.ordr", "sale.order"],
    ]) {
      const error = { code: -32602, message: expect.stringContaining(cause), data: { uri } };
      expect((await read(admin, uri)).error).toEqual(error);
    }
  });

  it("count towards the rate limit, and end with the token", async () => {
    const tenant = await gateway.tenant(odoo, { rate_limit: 1 });
    const admin = await tenant.as("admin");
    await admin.ok("odoo_changes");
    const limited = await admin.post("resources/read", { uri: ORDER });
    expect([limited.status, (await limited.json()).error.code]).toEqual([429, 429]);
    await tenant.api("DELETE", `/tokens/${admin.id}`);
    for (const uri of [ORDER, "ui://odoo/card"]) expect((await admin.post("resources/read", { uri })).status).toBe(401);
  });
});
