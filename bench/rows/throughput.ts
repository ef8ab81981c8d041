import { atOnce, interleave } from "../measure.ts";
import { searches } from "../search.ts";

const CALLERS = 20;
const READS_EACH = 5;

export async function throughput({ gateway, odoo }) {
  const { ours, direct } = await searches(gateway, odoo);
  const load = (search) => () =>
    atOnce(CALLERS, async () => {
      for (let read = 0; read < READS_EACH; read++) await search();
    });
  const times = await interleave({ ours: load(ours), direct: load(direct) }, { rounds: 5 });
  const perSecond = (ms) => `${Math.round((CALLERS * READS_EACH * 1000) / ms)}/s`;
  return [
    {
      work: `Reads a second at concurrency ${CALLERS}, against direct`,
      ours: perSecond(times.ours),
      baseline: perSecond(times.direct),
      ratio: times.direct / times.ours,
      target: "≥ 0.95×",
    },
  ];
}
