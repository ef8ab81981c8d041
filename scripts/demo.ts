import { ask } from "./demo/ask.ts";
import { provision, withToken } from "./demo/operator.ts";
import { ownOdoo, sampleOdoo } from "./demo/source.ts";
import { formatTable } from "./demo/table.ts";
import { optionsFromEnv, startGateway } from "./gateway/index.ts";
import { serve } from "./gateway/serve.ts";
import { main } from "./main.ts";
import { requireFree } from "./ports.ts";

await main(async () => {
  const options = optionsFromEnv();
  // Before Odoo, whose first start takes minutes.
  await requireFree(options.port, "PORT");
  const source = ownOdoo() ?? (await sampleOdoo());

  console.error("Starting the gateway");
  const gateway = await startGateway(options);
  const { connector_url } = await provision(gateway, source.settings);

  // With PUBLIC_URL, the connector's own address may be a tunnel that is not up yet.
  const connector = new URL(new URL(connector_url).pathname, gateway.url);
  const table = await withToken(gateway, source.credentials, (token) => ask(connector, token, source.search));

  console.log(`\n"${source.question}"\nAsked over MCP, with odoo_search_read:\n\n${formatTable(table)}\n`);
  console.log("Add the connector to an MCP client, and sign in:\n");
  console.log([`Connector URL  ${connector_url}`, ...source.signIn].join("\n"));
  await serve(gateway);
});
