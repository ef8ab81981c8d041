import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { beforeEach, expect, test } from "vitest";
import { DAY_MS } from "../../src/clock.ts";
import { Changes } from "../../src/store/changes.ts";
import { migrate } from "../../src/store/migrate.ts";
import { mcpRequest } from "../live/support/mcp.ts";
import { admin, newTenant, request, useWorker } from "./support/worker.ts";

useWorker();
let tenant: Awaited<ReturnType<typeof newTenant>>;
beforeEach(async () => {
  tenant = await newTenant();
});

const list = (count, item) => Array.from({ length: count }, (_, index) => item(index));
const customTool = (index) => ({ name: `tool_${index}`, description: "A tool.", action_id: 1, model: "res.partner" });
const policyOf = (characters) => {
  const policy = (reason) => ({ version: 1, models: { "res.partner": { unlink: true, reason } } });
  return policy("x".repeat(characters - JSON.stringify(policy("")).length));
};

test.each([
  ["concurrency", 6, (count) => count],
  ["timeout_s", 240, (count) => count],
  ["audit_retention_days", 3650, (count) => count],
  ["admins", 100, (count) => list(count, (index) => `admin${index}`)],
  ["clients", 50, (count) => list(count, (index) => `https://app.example/${index}.json`)],
  ["headers", 20, (count) => Object.fromEntries(list(count, (index) => [`x-${index}`, "v"]))],
  ["custom_tools", 30, (count) => list(count, customTool)],
  ["policy", 100_000, policyOf],
])("%s takes %d, and neither one more nor a hundred times as much", async (name, most, make) => {
  const set = (count) => admin("PATCH", `/tenants/${tenant.slug}`, { [name]: make(count) });
  const accepted = await set(most);
  expect(accepted.status).toBe(200);
  expect((await set(most + 1)).body.error.message).toMatch(new RegExp(`^${name}`));
  expect((await set(most * 100)).body.error.message).toMatch(new RegExp(`^${name}|256 KB`));
  expect((await admin("GET", `/tenants/${tenant.slug}`)).body[name]).toEqual(accepted.body[name]);
});

test.each(["concurrency", "timeout_s", "audit_retention_days", "rate_limit"])("%s takes 1, and not 0", async (name) => {
  const { slug } = await newTenant();
  expect((await admin("PATCH", `/tenants/${slug}`, { [name]: 1 })).body[name]).toBe(1);
  expect((await admin("PATCH", `/tenants/${slug}`, { [name]: 0 })).status).toBe(400);
});

const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
const post = (body) => {
  const { authorization, accept, "content-type": type } = mcpRequest(tenant.token, "ping").headers;
  return request(tenant.url, { method: "POST", headers: { authorization, accept, "content-type": type }, body });
};
const nested = (levels) => JSON.parse(`${"[".repeat(levels)}${"]".repeat(levels)}`);

test.each([
  ["bytes", 4 * 2 ** 20, 413, (count) => JSON.stringify(ping).padEnd(count)],
  ["values", 50_000, 413, (count) => JSON.stringify({ ...ping, params: { many: Array(count - 5).fill(0) } })],
  ["levels", 32, 400, (count) => JSON.stringify({ ...ping, params: { deep: nested(count - 2) } })],
  ["messages", 100, 400, (count) => JSON.stringify(list(count, (id) => ({ ...ping, id })))],
])("in %s, an MCP request may have %d, and neither one more nor ten times as many", async (_, most, status, make) => {
  const statuses = [];
  for (const count of [most, most + 1, most * 10]) {
    const response = await post(make(count));
    await response.text();
    statuses.push(response.status);
  }
  expect(statuses).toEqual([200, status, status]);
});

test("a change can be undone for 30 days, and an approval waits for one", async () => {
  const statuses = await runInDurableObject(env.TENANTS.get(env.TENANTS.newUniqueId()), (_tenant, { storage }) => {
    migrate(storage);
    const changes = new Changes(storage.sql);
    const grant = { id: "g", uid: 2, login: "me", client: "Test" };
    const aged = (status, days) => {
      const { id } = changes.add(Changes.newId(), {
        status,
        grant,
        tool: "t",
        model: "m",
        ids: [],
        summary: "",
        fingerprint: null,
      });
      storage.sql.exec(
        "UPDATE changes SET created_at = ?1, updated_at = ?1 WHERE id = ?2",
        Date.now() - days * DAY_MS,
        id,
      );
      changes.sweep();
      return changes.get(id)?.status;
    };
    return [aged("done", 29.99), aged("done", 30.01), aged("pending", 0.99), aged("pending", 1.01)];
  });
  expect(statuses).toEqual(["done", undefined, "pending", "expired"]);
});
