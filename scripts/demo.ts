import { startGateway } from "../src/cli/local/gateway.ts";
import { serve } from "../src/cli/local/serve.ts";
import { callTool } from "../src/cli/mcp.ts";
import { operatorAt } from "../src/cli/operator.ts";
import { localPort, requireFree } from "../src/cli/process/ports.ts";
import { supervise } from "../src/cli/process/supervise.ts";
import { formatAnswer, type Table } from "./demo/answer.ts";
import { provision, withToken } from "./demo/operator.ts";
import { ownOdoo, sampleOdoo } from "./demo/source.ts";

await supervise(async () => {
  // Before Odoo, whose first start takes minutes.
  await requireFree(localPort(), "PORT");
  const source = ownOdoo() ?? (await sampleOdoo());

  console.error("Starting the gateway");
  const gateway = await startGateway();
  const operator = operatorAt(gateway.url, gateway.adminToken);
  const { connector_url } = await provision(operator, source.settings);

  // With PUBLIC_URL, the connector's own address may be a tunnel that is not up yet.
  const url = new URL(new URL(connector_url).pathname, gateway.url);
  const table = await withToken(operator, source.credentials, (token) =>
    callTool<Table>({ url, token }, "odoo_search_read", source.search),
  );

  console.log(`\n"${source.question}"\nAsked over MCP, with odoo_search_read:\n\n${formatAnswer(table)}\n`);
  console.log("Add the connector to an MCP client, and sign in:\n");
  const steps = `Steps per app  ${new URL(".", connector_url)}`;
  console.log([`Connector URL  ${connector_url}`, steps, ...source.signIn, ""].join("\n"));
  await serve(gateway);
});
