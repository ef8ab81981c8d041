import assert from "node:assert/strict";
import { interleave, median, ms } from "../measure.ts";
import { policyAlone } from "../policy.ts";
import { withProxy } from "../proxied.ts";
import { postJson2, searches } from "../search.ts";

/**
 * Nothing can switch the policy or the audit off. So the audit's cost is the difference between two requests, and the
 * policy is run alone, in this process. Odoo is replaced by one recorded reply, as its noise would drown them.
 */
export function overhead({ gateway, odoo }) {
  return withProxy(odoo, async (proxy) => {
    const { client, ours } = await searches(gateway, proxy);
    let recorded: { body: Buffer } | undefined;
    proxy.intercept = async (_seen, { ask, response }) => {
      recorded ??= await ask();
      response.end(recorded.body);
    };
    const [seen] = await proxy.during(ours);
    const { path, body } = seen;
    const policy = await policyAlone(odoo, seen, JSON.stringify(await ours()));
    const send = async (method, params = {}) => (await client.post(method, params)).json();
    const samples = await interleave(
      {
        // Checks the token in the tenant's object, and writes nothing.
        discover: async () => assert.ok((await send("server/discover")).result),
        // Also counts against the rate limit, and writes an audit entry.
        refused: async () => assert.equal((await send("tools/call", { name: "no_such_tool" })).error.code, -32602),
        upstream: () => postJson2(proxy, path, body),
        ours,
        policy,
      },
      { rounds: 1000 },
    );
    const took = (name) => median(samples[name]);
    const audit = took("refused") - took("discover");
    return [
      { Part: "All that the gateway adds to a search", Median: ms(took("ours") - took("upstream")) },
      { Part: "HTTP, MCP and the token check (`server/discover`)", Median: ms(took("discover")) },
      { Part: "Audit and rate limit (an unknown tool, less the above)", Median: ms(audit) },
      { Part: "Policy (alone, in Node)", Median: ms(took("policy")) },
      { Part: "Policy and audit together", Median: ms(took("policy") + audit), Target: "1 ms" },
    ];
  });
}
