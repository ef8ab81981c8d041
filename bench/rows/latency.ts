import { compared, interleave } from "../measure.ts";
import { withProxy } from "../proxied.ts";
import { postJson2, searches } from "../search.ts";

export async function latency({ gateway, odoo }) {
  const [{ path, body }] = await withProxy(odoo, async (proxy) => proxy.during((await searches(gateway, proxy)).ours));
  const { ours, direct } = await searches(gateway, odoo);
  const times = await interleave({ ours, direct, same: () => postJson2(odoo, path, body) }, { rounds: 200 });
  return [
    compared("10-row search, against direct", times.ours, times.direct, "≤ 1.15×"),
    compared(`  against the gateway's own ${path.split("/").at(-1)}, sent directly`, times.ours, times.same),
  ];
}
