import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { beforeEach, describe, expect, test } from "vitest";
import { CATALOG } from "../../src/mcp/catalog.ts";
import { INSTRUCTIONS } from "../../src/mcp/instructions.ts";
import { connector, mcpRequest } from "../live/support/mcp.ts";
import { newTenant, ORIGIN, request, useWorker } from "./support/worker.ts";

const outbound = useWorker();
let tenant = {};
let client = {};
beforeEach(async () => {
  tenant = await newTenant();
  client = connector(tenant.url, tenant.token, request);
  outbound.mockClear();
});

const CALL = ["tools/call", { name: "odoo_changes", arguments: {} }];

async function post({ headers = {}, ...changed }, [method, params] = CALL) {
  const init = mcpRequest(tenant.token, method, params);
  const response = await request(tenant.url, { ...init, headers: { ...init.headers, ...headers }, ...changed });
  return { status: response.status, headers: response.headers, ...JSON.parse((await response.text()) || "{}") };
}

test("discovery names the tenant and tells a model how to begin", async () => {
  const { result } = await post({}, ["server/discover"]);
  expect(result).toMatchObject({
    instructions: INSTRUCTIONS,
    supportedVersions: expect.arrayContaining(["2026-07-28"]),
  });
  expect(JSON.stringify(result)).toContain(`odoo-${tenant.slug}`);
});

test.each([
  CALL,
  ["tools/list"],
  ["server/discover"],
  ["nothing"],
  ["tools/call", { name: "nothing" }],
  ["tools/call"],
])("%s %j without a good token gets the challenge", async (...message) => {
  for (const authorization of ["", "Bearer oem_wrong", "Bearer a:b:c"]) {
    const { status, headers } = await post({ headers: { authorization } }, message);
    expect([status, headers.get("www-authenticate")]).toEqual([401, expect.stringContaining(`/t/${tenant.slug}/mcp"`)]);
  }
});

test("an unknown team is a 404", async () => {
  for (const slug of ["nobody", "No%20body"])
    expect((await request(`/t/${slug}/mcp`, { method: "POST" })).status).toBe(404);
});

test.each([
  [ORIGIN, 200],
  ["https://claude.ai", 200],
  ["http://localhost:6274", 200],
  ["https://other.example", 403],
  ["null", 403],
])("a page on %s gets %i", async (origin, status) => {
  expect((await post({ headers: { origin } })).status).toBe(status);
});

test("a Host header that is not the gateway's is refused", async () => {
  expect((await post({ headers: { host: "other.example" } })).status).toBe(403);
});

test("a preflight needs no token, and there is no stream or session to open or end", async () => {
  const preflight = await request(tenant.url, { method: "OPTIONS", headers: { origin: "https://claude.ai" } });
  expect(preflight.headers.get("access-control-allow-headers")).toMatch(/authorization/i);
  for (const method of ["GET", "DELETE"]) {
    const response = await request(tenant.url, { method, headers: { authorization: `Bearer ${tenant.token}` } });
    expect(response.status).toBe(405);
  }
});

const nested = (levels) => `${"[".repeat(levels)}${"]".repeat(levels)}`;

test.each([
  ["cut off", '{"jsonrpc":"2.0","me', 400, -32700, /not valid JSON/],
  ["empty", "", 400, -32700, /not valid JSON/],
  ["null", "null", 400, -32600, /JSON-RPC/],
  ["no message", '{"hello":1}', 400, -32600, /JSON-RPC/],
  ["over 4 MB", JSON.stringify("x".repeat(4 * 2 ** 20)), 413, -32600, /4 MB/],
  ["nested 33 deep", nested(33), 400, -32600, /32 levels/],
  ["nested 100,000 deep", nested(100_000), 400, -32600, /32 levels/],
])("a request that is %s is refused, with the cause", async (_title, body, status, code, message) => {
  expect(await post({ body })).toMatchObject({ status, error: { code, message: expect.stringMatching(message) } });
  expect(outbound).not.toHaveBeenCalled();
});

test("a refusal leaves out an id that cannot be read", async () => {
  const refusal = await post({ body: '{"jsonrpc":"2.0","me' });
  expect([refusal.jsonrpc, Object.hasOwn(refusal, "id")]).toEqual(["2.0", false]);
});

test("only an unknown method or tool is a protocol error", async () => {
  expect((await post({}, ["nothing"])).error.code).toBe(-32601);
  expect((await post({}, ["tools/call", { name: "constructor" }])).error.code).toBe(-32602);
  expect((await client.call("odoo_search_read", { modle: 1 })).error.kind).toBe("invalid");
  expect((await client.call("odoo_search_read", { model: "res.partner" })).error.kind).toBe("unavailable");
});

describe("house rules", () => {
  function expectPortable(schema) {
    expect(["string", "integer", "number", "boolean", "array", "object"]).toContain(schema.type);
    expect(["type", "items", "enum", "description"]).toEqual(expect.arrayContaining(Object.keys(schema)));
    if (schema.type === "array") expectPortable(schema.items);
  }

  test.each(CATALOG)("$name has a title, annotations and a portable schema", (tool) => {
    const flag = expect.any(Boolean);
    expect(tool).toMatchObject({
      name: expect.stringMatching(/^[a-z_]{1,64}$/),
      title: expect.stringMatching(/^[A-Z]/),
      description: expect.stringMatching(/^[A-Z].{20,1023}$/s),
      annotations: { readOnlyHint: flag, destructiveHint: flag, openWorldHint: flag },
    });
    expect(tool.annotations.readOnlyHint && tool.annotations.destructiveHint).toBe(false);
    const { type, properties, required = [] } = tool.inputSchema;
    expect(type).toBe("object");
    expect(Object.keys(properties)).toEqual(expect.arrayContaining(required));
    Object.values(properties).forEach(expectPortable);
  });

  test("names are unique, and the instructions and descriptions name only tools that exist", () => {
    const names = CATALOG.map(({ name }) => name);
    expect(new Set(names).size).toBe(names.length);
    expect(names).toEqual(expect.arrayContaining((INSTRUCTIONS + JSON.stringify(CATALOG)).match(/\bodoo_\w+/g)));
  });

  test("tools/list of the standard profile is within 5,000 tokens", async () => {
    const text = await (await client.post("tools/list")).text();
    expect(text).toContain('"odoo_create"');
    expect(encode(text).length).toBeLessThanOrEqual(5000);
  });
});
