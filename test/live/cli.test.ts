import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { commandLine, freePort, useFolder } from "./support/cli.ts";
import { startProxy } from "./support/proxy.ts";
import { odoos, unique, useGateway } from "./support/suite.ts";

// What is tested here is the same on every version.
const [odoo] = odoos;
const gateway = await useGateway();
const folder = useFolder();
const cli = commandLine(folder, { GATEWAY_URL: gateway.url, ADMIN_TOKEN: gateway.env.ADMIN_TOKEN });

function file(name, content) {
  writeFileSync(
    join(folder, name),
    typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  );
  return name;
}

async function member(settings = {}) {
  const tenant = await gateway.tenant(odoo, settings);
  const { token } = await tenant.as("admin");
  return { tenant, env: { MCP_TOKEN: token } };
}

describe("usage", () => {
  test("help and the version end with 0", async () => {
    expect(await cli.run(["token", "create", "--help"])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/--json.*ODOO_API_KEY/s),
    });
    expect(await cli.run(["--version"])).toMatchObject({ code: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+/) });
  });

  test.each([
    [["tenant"], "A command is missing"],
    [["tennant", "list"], "Did you mean tenant?"],
    [["token", "create", "acme", "jane"], "none was given"],
    [["token", "create", "acme", "jane", "s3cret"], "too many arguments"],
    [["token", "create", "acme", "jane", "--key=s3cret"], "unknown option '--key'"],
    [["token", "revoke", "acme", ".."], "names nothing"],
    [["tenant", "add", "acme", "https://me:s3cret@odoo.example"], "must not be an argument"],
    [["tenant", "set", "acme", '{"headers": {"x-key": "s3cret"}}'], "must not be an argument"],
    [["call", "acme", "odoo_read", "model=s3cret"], "not a JSON object"],
    [["call", "acme", "odoo_create", `@${file("latin1.json", Buffer.from('{"name": "Zoë"}', "latin1"))}`], "not valid"],
    [["policy", "check", "res.partner", "delete"], "operation"],
    [["deploy", "--dry-run", "--name", "My Worker"], "does not fit"],
  ])("%j ends with 2, says why, and repeats no secret", async (args, cause) => {
    const { code, body, stdout, stderr } = await cli.json(args);
    expect([code, body.error.message]).toEqual([2, expect.stringContaining(cause)]);
    expect(stdout + stderr).not.toContain("s3cret");
  });

  test("a token that cannot be sent is not quoted, and a wrong one ends with 1", async () => {
    const broken = await cli.run(["tenant", "list"], { env: { ADMIN_TOKEN: "s3cret\ns3cret" } });
    expect(broken).toEqual({ code: 2, stdout: "", stderr: expect.not.stringContaining("s3cret") });
    const wrong = await cli.json(["tenant", "list"], { env: { ADMIN_TOKEN: "wrong" } });
    expect([wrong.code, wrong.body.error.kind]).toEqual([1, "auth"]);
  });

  test("a change whose answer is lost is not called a failure, and no redirect is followed", async () => {
    const proxy = await startProxy({ url: gateway.url });
    onTestFinished(() => proxy.stop());
    const args = ["tenant", "set", "acme", "--readonly", "--gateway", proxy.url];
    proxy.intercept = async (_seen, { response }) => response.destroy();
    expect((await cli.json(args)).body.error.kind).toBe("unknown_outcome");
    proxy.intercept = async (_seen, { response }) => response.writeHead(307, { location: "/elsewhere" }).end();
    expect((await cli.json(args)).body.error.message).toContain("HTTP 307");
    expect(proxy.seen).toHaveLength(2);
  });

  test("a gateway that is not running is named", async () => {
    const { code, stderr } = await cli.run(["tenant", "list"], { env: { GATEWAY_URL: "", PORT: await freePort() } });
    expect([code, stderr]).toEqual([1, expect.stringMatching(/No gateway answers.*odoo-edge-mcp dev/s)]);
  });
});

test("a tenant is added, changed, listed and deleted, and nothing is erased unasked", async () => {
  const added = await cli.run(["tenant", "add", "acme", `${odoo.url}/web?db=${odoo.db}#action=1`, "--readonly"]);
  expect(added).toMatchObject({ code: 0, stdout: expect.stringContaining(`${gateway.url}/t/acme/mcp`) });

  const policy = { version: 1, models: { "crm.lead": { read: false } } };
  const input = JSON.stringify({ headers: { "x-key": "s3cret" }, rate_limit: 7 });
  await cli.ok(["tenant", "set", "acme", "-", "--no-readonly", "--policy", file("policy.json", policy)], { input });
  const expected = { db: odoo.db, enabled: true, readonly: false, rate_limit: 7, headers: ["x-key"], policy };
  expect(await cli.ok(["tenant", "show", "acme"])).toMatchObject(expected);

  for (const args of [
    ["set", "acme", "--db", "other"],
    ["delete", "acme"],
  ]) {
    expect(await cli.run(["tenant", ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining("--yes") });
  }
  expect((await cli.ok(["tenant", "list"])).tenants).toContainEqual(expect.objectContaining(expected));
  await cli.ok(["tenant", "delete", "acme", "--yes"]);
  expect((await cli.run(["tenant", "show", "acme"])).code).toBe(1);
});

test("a token is printed alone, works until it is revoked, and is never shown again", async () => {
  const { slug, url } = await gateway.tenant(odoo);
  const created = await cli.run(["token", "create", slug, "demo", "--readonly"], { input: `${odoo.keys.demo}\n` });
  expect(created.stdout).toMatch(/^oem_\S+\n$/);
  const input = created.stdout;

  const { tools } = await cli.ok(["call", url], { input });
  expect(tools.map(({ name }) => name)).toContain("odoo_search_read");
  expect(tools.map(({ name }) => name)).not.toContain("odoo_write");

  const listed = await cli.json(["token", "list", slug]);
  expect(listed.stdout).not.toContain(input.trim());
  // Ids are random, and this one reads as options.
  const odd = await cli.json(["token", "revoke", slug, "-hx_9"]);
  expect([odd.code, odd.body.error.status]).toEqual([1, 404]);
  await cli.ok(["token", "revoke", slug, listed.body.tokens[0].id]);
  const refused = await cli.json(["call", slug, "odoo_context"], { input });
  expect([refused.code, refused.body.error.kind]).toEqual([1, "auth"]);
});

describe("call", () => {
  test("Odoo's text cannot steer the terminal, and is whole in JSON", async () => {
    const { tenant, env } = await member();
    const name = unique("Evil \u001b]0;title\u0007\u009b2J\u202e");
    const id = await odoo.call("res.partner", "create", [{ name }]);
    onTestFinished(() => odoo.call("res.partner", "unlink", [[id]]));
    const search = JSON.stringify({ model: "res.partner", domain: [["id", "=", id]], fields: ["name"] });

    const asTable = await cli.run(["call", tenant.slug, "odoo_search_read", search], { env });
    const asJson = await cli.json(["call", tenant.slug, "odoo_search_read", `@${file("search.json", search)}`], {
      env,
    });
    expect(asTable.stdout).toContain("Evil \\u001b]0;title\\u0007\\u009b2J\\u202e");
    expect(asJson.body.rows).toEqual([[id, name]]);
    expect(asTable.stdout + asJson.stdout).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  });

  test("a refusal and an unknown tool end with 1", async () => {
    const { tenant, env } = await member();
    const refused = await cli.json(["call", tenant.slug, "odoo_search_read", '{"model": "ir.config_parameter"}'], {
      env,
    });
    expect([refused.code, refused.body.error.kind]).toEqual([1, "policy"]);
    const unknown = await cli.json(["call", tenant.slug, "odoo_nothing"], { env });
    expect([unknown.code, unknown.body.error.message]).toEqual([1, expect.stringContaining("no such tool")]);
  });
});

test("audit verify ends with 1 once an entry is altered, and diagnose gives the report", async () => {
  const { tenant } = await member();
  expect(await cli.ok(["audit", "verify", tenant.slug])).toMatchObject({ ok: true });
  expect(await cli.ok(["diagnose", tenant.slug])).toMatchObject({ connections: { live: 1 } });
  await gateway.d1("UPDATE audit SET entry = replace(entry, 'operator', 'nobody') WHERE tenant = ?", tenant.slug);
  const { code, stdout } = await cli.run(["audit", "verify", tenant.slug]);
  expect([code, stdout]).toEqual([1, expect.stringContaining("broken at entry 1")]);
});

describe("policy check", () => {
  const offline = commandLine(folder);
  const policy = { version: 1, models: { "sale.order": { write: "approve", unlink: false } } };

  test.each([
    ["write", "approve", 0],
    ["unlink", "refuse", 1],
  ])("decides %s without a gateway, as the gateway does", async (operation, verdict, exitCode) => {
    const tenant = await gateway.tenant(odoo, { policy });
    const { code, body } = await offline.json([
      "policy",
      "check",
      "sale.order",
      operation,
      "--file",
      file("p", policy),
    ]);
    expect([code, body.verdict]).toEqual([exitCode, verdict]);
    expect(body).toEqual(await tenant.api("POST", "/policy/check", { model: "sale.order", operation }));
  });

  test.each([
    ['{"version": 1, "tools": {"disabled": ["odoo_rite"]}}', "policy.tools.disabled[0]"],
    ["", "not valid JSON"],
  ])("names the place of a mistake in %j", async (input, place) => {
    const { code, stderr } = await offline.run(["policy", "check", "--file", "-"], { input });
    expect([code, stderr]).toEqual([1, expect.stringContaining(place)]);
  });
});
