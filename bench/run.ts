// `npm run bench [name…]`: the gateway on the sample Odoo 19, whose database it resets. Prints Markdown tables.
import { cpus } from "node:os";
import { markdownTable } from "markdown-table";
import { buildWorker, startGateway } from "../test/live/support/gateway.ts";
import { connectOdoo } from "../test/live/support/odoo.ts";
import { sampleOdoo } from "../test/live/support/setup.ts";
import { commands, wranglerCommands } from "./rows/commands.ts";
import { consolePages } from "./rows/console.ts";
import { cost } from "./rows/cost.ts";
import { faults } from "./rows/faults.ts";
import { exportMemory, exportTime, largeImport } from "./rows/files.ts";
import { hungTenant } from "./rows/hung-tenant.ts";
import { latency } from "./rows/latency.ts";
import { overhead } from "./rows/overhead.ts";
import { parallel } from "./rows/parallel.ts";
import { roundTrips } from "./rows/round-trips.ts";
import { startUp } from "./rows/start-up.ts";
import { throughput } from "./rows/throughput.ts";
import { toolMemory, tools } from "./rows/tools.ts";

/** Each takes `{gateway, odoo}` and gives the rows of a table. Those from `tools` on add 100,000 contacts. */
const BENCHMARKS = {
  latency,
  roundTrips,
  parallel,
  throughput,
  hungTenant,
  overhead,
  cost,
  faults,
  startUp,
  exportTime,
  exportMemory,
  largeImport,
  tools,
  toolMemory,
  consolePages,
  commands,
  wranglerCommands,
};

const asked = process.argv.slice(2);
if (!asked.every((name) => Object.hasOwn(BENCHMARKS, name))) {
  console.error(`Name some of: ${Object.keys(BENCHMARKS).join(", ")}.`);
  process.exit(2);
}

function table(rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  return markdownTable([columns, ...rows.map((row) => columns.map((column) => String(row[column] ?? "")))]);
}

// Before 19 there is no JSON-2, which all but the export and import benchmarks need.
const version = Number(process.env.BENCH_ODOO ?? 19);
const sample = await sampleOdoo(version, { reset: true });
const odoo = { ...sample, ...connectOdoo(sample) };
buildWorker();
const gateway = await startGateway();
try {
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, Odoo ${odoo.major}, all on loopback.`);
  for (const [name, benchmark] of Object.entries(BENCHMARKS)) {
    if (asked.length > 0 && !asked.includes(name)) continue;
    console.log(`\n## ${name}\n\n${table(await benchmark({ gateway, odoo }))}`);
  }
} finally {
  await gateway.stop();
  await sampleOdoo(version, { reset: true });
}
