// `npm run bench [name…]`: the gateway beside the direct call, on the sample Odoo 19.
import { cpus } from "node:os";
import { buildWorker, startGateway } from "../test/live/support/gateway.ts";
import { sampleOdoo } from "../test/live/support/setup.ts";
import { exportMemory, exportTime, largeImport } from "./rows/files.ts";
import { hungTenant } from "./rows/hung-tenant.ts";
import { latency } from "./rows/latency.ts";
import { overhead } from "./rows/overhead.ts";
import { parallel } from "./rows/parallel.ts";
import { roundTrips } from "./rows/round-trips.ts";
import { throughput } from "./rows/throughput.ts";
import { writes } from "./rows/writes.ts";
import { DIRECT_CALL } from "./search.ts";

/** Each takes `{gateway, odoo}` and gives rows of `{work, ours, baseline?, ratio?, target?}`. */
const BENCHMARKS = {
  latency,
  roundTrips,
  parallel,
  throughput,
  hungTenant,
  overhead,
  writes,
  exportTime,
  exportMemory,
  largeImport,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
if (!names.every((name) => Object.hasOwn(BENCHMARKS, name))) {
  console.error(`Name some of: ${Object.keys(BENCHMARKS).join(", ")}.`);
  process.exit(2);
}

function print(work, ...figures) {
  console.log(work.padEnd(66) + figures.map((figure = "") => String(figure).padStart(11)).join(""));
}

const odoo = await sampleOdoo(19);
buildWorker();
const gateway = await startGateway();
try {
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, Odoo ${odoo.major}, all on loopback.`);
  console.log(
    "Gateway: odoo_search_read over MCP 2026-07-28 to the Worker in Miniflare, with bearer token, policy and",
  );
  console.log("audit, and default settings but for the rate limit.");
  console.log(`Direct: ${DIRECT_CALL}`);
  console.log("The two take turns in one run. Times are medians.\n");
  print("Work", "Gateway", "Baseline", "Ratio", "Target");
  for (const name of names) {
    for (const { work, ours, baseline, ratio, target } of await BENCHMARKS[name]({ gateway, odoo })) {
      print(work, ours, baseline, ratio && `${ratio.toFixed(2)}×`, target);
    }
  }
} finally {
  await gateway.stop();
}
