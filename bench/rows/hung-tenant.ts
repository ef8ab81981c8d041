import { atOnce, compared, time } from "../measure.ts";
import { withProxy } from "../proxied.ts";
import { searches } from "../search.ts";

const HUNG_CALLS = 20;
const BLOCKS = 6;
const SEARCHES_PER_BLOCK = 25;

/** Blocks of searches, by turns with and without another tenant's calls stuck behind an Odoo that does not answer. */
export function hungTenant({ gateway, odoo }) {
  return withProxy(odoo, async (proxy) => {
    const healthy = await searches(gateway, odoo);
    const stuck = await searches(gateway, proxy);
    const samples = { calm: [], hung: [] };
    async function sample(name) {
      for (let search = 0; search < SEARCHES_PER_BLOCK; search++) samples[name].push(await time(healthy.ours));
    }
    for (let block = 0; block < BLOCKS; block++) {
      await sample("calm");
      const [reached, released] = [Promise.withResolvers(), Promise.withResolvers()];
      proxy.intercept = (_seen, { pass }) => {
        reached.resolve();
        return released.promise.then(pass);
      };
      const waiting = atOnce(HUNG_CALLS, stuck.ours);
      await reached.promise;
      await sample("hung");
      released.resolve();
      await waiting;
    }
    const work = `Search while ${HUNG_CALLS} calls of another tenant hang, against calm`;
    return [compared(work, samples.hung, samples.calm, "1.10×")];
  });
}
