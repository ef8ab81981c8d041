import { atOnce, compared, interleave } from "../measure.ts";
import { withProxy } from "../proxied.ts";
import { searches } from "../search.ts";

export function parallel({ gateway, odoo }) {
  async function measure(distant) {
    const { ours, direct } = await searches(gateway, distant);
    const times = await interleave({ ours: () => atOnce(16, ours), direct: () => atOnce(16, direct) }, { rounds: 15 });
    return [compared("16 parallel searches, Odoo 40 ms away", times.ours, times.direct, "1.8×")];
  }
  return withProxy(odoo, measure, { delayMs: 40 });
}
