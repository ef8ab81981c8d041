import { withProxy } from "../proxied.ts";
import { searches } from "../search.ts";

export function roundTrips({ gateway, odoo }) {
  return withProxy(odoo, async (proxy) => {
    const { tenant, client, ours } = await searches(gateway, proxy);
    const model = "res.partner";
    const calls = {
      search: ours,
      count: () => client.ok("odoo_search_read", { model, limit: 0 }),
      aggregate: () => client.ok("odoo_read_group", { model, groupby: ["country_id"], aggregates: ["__count"] }),
    };
    const rows = [];
    for (const [name, call] of Object.entries(calls)) {
      await call();
      const warm = await proxy.during(call);
      await tenant.evict();
      const evicted = await proxy.during(call);
      rows.push({ "Round trips for": name, Warm: warm.length, "After eviction": evicted.length, Target: 1 });
    }
    return rows;
  });
}
