import { execFileSync } from "node:child_process";
import { ms, spread, time } from "../measure.ts";
import { searches } from "../search.ts";

export async function startUp({ gateway, odoo }) {
  const options = ["check", "startup", "--outfile", ".cache/start-up.cpuprofile"];
  const check = execFileSync("wrangler", options, { encoding: "utf8" });
  const { tenant, ours } = await searches(gateway, odoo);
  async function after(interrupt) {
    const samples = [];
    while (samples.length < 10) samples.push(await interrupt().then(() => time(ours)));
    return spread(samples);
  }
  return [
    { Work: "Bundle", Median: /Bundle: (.+)/.exec(check)[1] },
    { Work: "Start-up, by `wrangler check startup`", Median: ms(Number(/Active: ([\d.]+)/.exec(check)[1])) },
    { Work: "A search after the object was evicted", ...(await after(tenant.evict)) },
    { Work: "The first search of a new isolate", ...(await after(gateway.restart)) },
  ];
}
