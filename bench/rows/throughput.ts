import { atOnce, interleave, median, times } from "../measure.ts";
import { withFloors } from "../search.ts";

const CALLERS = 20;
const READS_EACH = 5;

const load = (search) => () =>
  atOnce(CALLERS, async () => {
    for (let read = 0; read < READS_EACH; read++) await search();
  });

const perSecond = (samples) => (CALLERS * READS_EACH * 1000) / median(samples);

export function throughput({ gateway, odoo }) {
  return withFloors(gateway, odoo, async (tasks) => {
    const loads = Object.fromEntries(Object.entries(tasks).map(([name, search]) => [name, load(search)]));
    const { ours, direct, same, forwarded } = await interleave(loads, { rounds: 5 });
    const row = (Work, samples, Target = undefined) => ({
      Work,
      "Reads a second": Math.round(perSecond(samples)),
      Baseline: Math.round(perSecond(direct)),
      Ratio: times(perSecond(samples) / perSecond(direct)),
      Target,
    });
    return [
      row(`Searches from ${CALLERS} callers`, ours, "0.95×"),
      row("The same with its total, directly", same),
      row("The same with its total, through an empty Worker", forwarded),
    ];
  });
}
