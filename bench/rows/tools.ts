import assert from "node:assert/strict";
import { ended } from "../../test/live/support/files.ts";
import { toolCases } from "../cases.ts";
import { cpuMs, median, ms, sample, spread, time, times } from "../measure.ts";
import { megabytes, peakMemory } from "../memory.ts";
import { withProxy } from "../proxied.ts";

/** The full profile lets bulk changes through without a person. */
const adminOf = async (gateway, odoo, transport = "auto") =>
  (await gateway.tenant(odoo, { profile: "full", timeout_s: 240, transport })).as("admin");

const label = (name, { counts }, size) => `\`${name}\`${counts ? `, ${counts}: ${size.toLocaleString("en")}` : ""}`;

/** Up to the end of its job, if the call starts one. */
async function finish(client, name, args) {
  const result = await ended(client, client.ok(name, args));
  assert.equal(result.error, undefined);
}

/** Every tool, small and large, cold and warm, on each transport. `BENCH_TOOLS` may name some, with commas. */
export function tools({ gateway, odoo }) {
  const cases = toolCases(odoo);
  return withProxy(odoo, async (proxy) => {
    const listed = (await (await adminOf(gateway, odoo)).tools()).map(({ name }) => name);
    assert.deepEqual(Object.keys(cases).sort(), listed.sort());

    async function measure(client, name, size) {
      const args = await cases[name].args(size, client);
      proxy.seen.length = 0;
      const before = cpuMs(gateway);
      const took = await time(() => finish(client, name, args));
      return { took, cpu: cpuMs(gateway) - before, trips: proxy.seen.length };
    }
    async function warm(client, name, size) {
      const samples = await sample(() => measure(client, name, size));
      const all = (key) => samples.map((one) => one[key]);
      return { took: all("took"), cpu: median(all("cpu")), trips: median(all("trips")) };
    }

    const rows = [];
    for (const name of process.env.BENCH_TOOLS?.split(",") ?? Object.keys(cases)) {
      const [small, large] = cases[name].sizes ?? [1];
      const client = await adminOf(gateway, proxy);
      const cold = await measure(client, name, small);
      // Imports never go over XML-RPC.
      const transports = name === "odoo_import" ? ["jsonrpc"] : ["jsonrpc", "xmlrpc"];
      const others = await Promise.all(transports.map((transport) => adminOf(gateway, proxy, transport)));
      for (const other of others) await measure(other, name, small);

      for (const size of large ? [small, large] : [small]) {
        const { took, cpu, trips } = await warm(client, name, size);
        const tenth = size === large ? await warm(client, name, size / 10) : undefined;
        const elsewhere = [];
        for (const other of others) elsewhere.push(ms(median((await warm(other, name, size)).took)));
        rows.push({
          Call: label(name, cases[name], size),
          Cold: size === small ? ms(cold.took) : "",
          ...spread(took),
          CPU: ms(cpu),
          Trips: trips,
          "JSON-RPC": elsewhere[0],
          "XML-RPC": elsewhere[1],
          "Time, CPU against a tenth":
            tenth && `${times(median(took) / median(tenth.took))}, ${times(cpu / tenth.cpu)}`,
        });
      }
    }
    return rows;
  });
}

export async function toolMemory({ odoo }) {
  const rows = [];
  for (const [name, own] of Object.entries(toolCases(odoo))) {
    const large = own.sizes?.at(-1);
    if (!large) continue;
    const peak = await peakMemory(async (gateway) => {
      const client = await adminOf(gateway, odoo);
      await finish(client, name, await own.args(large, client));
    });
    rows.push({ Call: label(name, own, large), "Peak memory, with garbage": megabytes(peak) });
  }
  return rows;
}
