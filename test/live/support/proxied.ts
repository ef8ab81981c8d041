import { onTestFinished } from "vitest";
import { startProxy } from "./proxy.ts";

/** For the length of one test: a tenant that reaches Odoo through a proxy, and its administrator's connection. */
export async function proxiedTenant(gateway, odoo, settings = {}) {
  const proxy = await startProxy(odoo);
  onTestFinished(() => proxy.stop());
  const tenant = await gateway.tenant(proxy, settings);
  return { proxy, tenant, client: await tenant.as("admin") };
}
