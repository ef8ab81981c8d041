import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { useFolder } from "./support/cli.ts";
import { odoos, useGateway } from "./support/suite.ts";

const [odoo] = odoos;
const gateway = await useGateway();
const folder = useFolder();

test("a client that only speaks stdio works through mcp-remote, set up as docs/cli.md says", async () => {
  const tenant = await gateway.tenant(odoo);
  const headers = join(folder, "headers.txt");
  writeFileSync(headers, `Authorization: Bearer ${(await tenant.as("demo")).token}\n`);

  const client = new Client({ name: "stdio-only", version: "1.0.0" });
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({
      command: resolve("node_modules/.bin/mcp-remote"),
      args: [tenant.url, "--no-oauth", "--header-file", headers],
      env: { MCP_REMOTE_CONFIG_DIR: folder },
      stderr: "ignore",
    }),
  );

  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("odoo_search_read");
  const search = { model: "res.partner", fields: ["name"], domain: [["id", "=", odoo.ref("base.main_partner")]] };
  const { content } = await client.callTool({ name: "odoo_search_read", arguments: search });
  const rows = odoo.sql(`SELECT id, name FROM res_partner WHERE id = ${odoo.ref("base.main_partner")}`);
  expect(JSON.parse(content[0].text).rows).toEqual(rows.map(Object.values));
});
