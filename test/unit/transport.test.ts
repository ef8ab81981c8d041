import { afterEach, describe, expect, test, vi } from "vitest";
import { parseVersion } from "../../src/odoo/compat/version.ts";
import { KEY, scriptedSite } from "./support/scripted-site.ts";

afterEach(() => {
  vi.unstubAllGlobals();
  vi.useRealTimers();
});

const READ = { model: "res.partner", method: "search_count", args: [[]] };
const WRITE = { model: "res.partner", method: "create", args: [{ name: "A" }] };
const ALL = ["json2", "jsonrpc", "xmlrpc"];
const LEGACY = ["jsonrpc", "xmlrpc"];

const xml = (inner) => new Response(`<?xml version="1.0"?><methodResponse>${inner}</methodResponse>`);
const SEVEN = {
  json2: () => Response.json(7),
  jsonrpc: () => Response.json({ jsonrpc: "2.0", result: 7 }),
  xmlrpc: () => xml("<params><param><value><int>7</int></value></param></params>"),
};
const xmlFault = (text) =>
  xml(`<fault><value><struct><member><name>faultCode</name><value><int>1</int></value></member>
    <member><name>faultString</name><value><string>${text}</string></value></member></struct></value></fault>`);
const page =
  (status, headers = {}) =>
  () =>
    new Response("<html>Proxy</html>", { status, headers });
const fault =
  (status, name, message = "No") =>
  () =>
    Response.json({ name, message, debug: "" }, { status });
const json2Fails = (reply) => (transport) => (transport === "json2" ? reply() : SEVEN[transport]());

test.each([
  [[10, 0, 0, "final", 0, ""], "erp.example", "10.0 community self-hosted"],
  [[17, 0, 0, "final", 0, "e"], "acme.odoo.com", "17.0 enterprise odoo.com"],
  [["saas~19", 1, 0, "final", 0, "e"], "erp.example", "saas~19.1 enterprise online"],
  [["saas~18", 4, 0, "final", 0, ""], "acme.odoo.com", "saas~18.4 community online"],
  [[19, 0], "notodoo.com", "19.0 community self-hosted"],
])("version %j on %s is %s", (server_version_info, host, expected) => {
  const { name, edition, deployment } = parseVersion({ server_version_info }, host);
  expect(`${name} ${edition} ${deployment}`).toBe(expected);
});

test("+e means Enterprise, and what is no version is not guessed at", () => {
  expect(parseVersion({ server_version_info: [16, 0], server_version: "16.0+e" }, "").edition).toBe("enterprise");
  for (const parts of [undefined, "19.0", [], ["master", 0], [19]]) {
    expect(parseVersion({ server_version_info: parts }, "")).toBeUndefined();
  }
});

describe("the order of transports", () => {
  test.each([
    [{ version: [18, 0] }, KEY, LEGACY],
    [{ version: ["saas~18", 3] }, KEY, LEGACY],
    [{ version: ["saas~18", 4] }, KEY, ALL],
    [{ version: [21, 0] }, KEY, ALL],
    [{ version: ["saas~21", 1] }, KEY, ["json2"]],
    [{ version: [22, 0] }, KEY, ["json2"]],
    [{}, "password", LEGACY],
    [{ headers: { authorization: "Basic eDp5" } }, KEY, LEGACY],
    [{ transport: "xmlrpc" }, KEY, ["xmlrpc"]],
  ])("%j with %s", async (options, secret, expected) => {
    expect(await scriptedSite(page(500), options).channel(secret).order()).toEqual(expected);
  });

  test.each([
    [{ version: [18, 0], transport: "json2" }, KEY],
    [{ transport: "json2" }, "password"],
    [{ version: [22, 0] }, "password"],
    [{ version: [22, 0], headers: { authorization: "Basic eDp5" } }, KEY],
  ])("JSON-2 is refused with the reason where it cannot work: %j with %s", async (options, secret) => {
    await expect(scriptedSite(page(500), options).channel(secret).order()).rejects.toThrow(
      /API key and no proxy login/,
    );
  });
});

describe("the retry table", () => {
  describe.each([301, 307, 400, 401, 403, 404, 405, 415, 521, 525, 530])("never reached Odoo: HTTP %i", (status) => {
    test.each([READ, WRITE])("$method goes to the next transport, which is pinned", async (call) => {
      const site = scriptedSite(json2Fails(page(status, { location: "https://elsewhere.example/" })));
      expect([await site.send(call), await site.send(call)]).toEqual([{ value: 7 }, { value: 7 }]);
      const probes = call === WRITE && status < 500 ? ["json2"] : [];
      expect(site.transports()).toEqual(["json2", ...probes, "jsonrpc", "jsonrpc"]);
      expect(site.sent[0].redirect).toBe("manual");
    });
  });

  test.each([
    ["is answered", SEVEN.json2],
    ["is refused in another way", page(404)],
    ["gets no answer", page(502)],
  ])("a write that a proxy refuses is unknown, and not resent, when a read %s", async (_title, probe) => {
    const site = scriptedSite((_transport, number) => (number === 1 ? page(403)() : probe()));
    expect(await site.send(WRITE)).toMatchObject({ kind: "unknown_outcome" });
    expect(site.sent.map(({ transport, body }) => [transport, body.includes('"A"')])).toEqual([
      ["json2", true],
      ["json2", false],
    ]);
  });

  test("a write that is too large for a proxy is sent once", async () => {
    const site = scriptedSite(page(413));
    expect(await site.send(WRITE)).toMatchObject({ kind: "too_large" });
    expect(site.sent).toHaveLength(1);
  });

  test("large replies share a budget, which is free again afterwards", async () => {
    const end = Promise.withResolvers();
    async function* large() {
      yield* Array(10).fill(new Uint8Array(2 ** 20).fill(32));
      await end.promise;
      yield new TextEncoder().encode("7");
    }
    const site = scriptedSite(() => new Response(ReadableStream.from(large())));
    const read = () => site.channel().send(READ);
    const reads = [read(), read(), read()].map((own) =>
      own.then(
        ({ value }) => value,
        ({ kind }) => kind,
      ),
    );
    expect(await Promise.race(reads)).toBe("unavailable");
    end.resolve();
    expect((await Promise.all(reads)).sort()).toEqual([7, 7, "unavailable"]);
    expect(await Promise.all([read(), read()])).toEqual([{ value: 7 }, { value: 7 }]);
  });

  describe.each([
    ["a failed fetch", () => Promise.reject(new Error("Network connection lost"))],
    ...[408, 500, 502, 503, 504, 520, 524].map((status) => [`HTTP ${status}`, page(status)]),
    ["a gateway's JSON 502", () => Response.json({ message: "Bad gateway" }, { status: 502 })],
    ["a web page", page(200)],
    ["an empty reply", () => new Response("")],
    ["a cut reply", () => new Response("[7")],
    ["a cut error", () => new Response('{"name": "odoo.exceptions.UserErr', { status: 422 })],
    ["a reply of the wrong shape", () => Response.json({ status: "ok" })],
  ])("unknown: %s", (_title, reply) => {
    test("a read is retried, then goes to the next transport", async () => {
      const site = scriptedSite(json2Fails(reply));
      expect(await site.send(READ)).toEqual({ value: 7 });
      expect(site.transports()).toEqual(["json2", "json2", "jsonrpc"]);
    });

    test.each(["auto", ...LEGACY])("a write over %s is reported and never resent", async (transport) => {
      const site = scriptedSite(reply, { transport });
      expect(await site.send(WRITE)).toMatchObject({ kind: "unknown_outcome" });
      expect(site.sent).toHaveLength(1);
    });
  });

  test.each([
    [READ, "unavailable"],
    [WRITE, "unknown_outcome"],
  ])("a hang ends %j at its deadline", async (call, kind) => {
    const site = scriptedSite(() => new Promise(() => {}));
    expect(await site.send(call)).toMatchObject({ kind, message: expect.stringContaining("in time") });
    expect(site.sent).toHaveLength(1);
  });

  test("a write whose time is already up is not sent", async () => {
    const site = scriptedSite((transport) => SEVEN[transport]());
    await site.send(READ);
    expect(await site.send(WRITE, 0)).toMatchObject({ kind: "unavailable" });
    expect(site.sent).toHaveLength(1);
  });

  test("an outage is reported before a path that a proxy closes", async () => {
    const site = scriptedSite((transport) => page(transport === "jsonrpc" ? 502 : 404)());
    expect((await site.send(READ)).message).toContain("HTTP 502");
  });

  test("a read waits out each 429 on the same transport", async () => {
    const asked = [() => "3", () => "soon", () => new Date(Date.now() + 10_000).toUTCString()];
    const site = scriptedSite((transport, number) =>
      number <= asked.length ? page(429, { "retry-after": asked[number - 1]() })() : SEVEN[transport](),
    );
    expect(await site.send(READ)).toEqual({ value: 7 });
    expect(site.sent.map(({ at }) => Math.ceil(at / 1000))).toEqual([0, 3, 4, 14]);
    expect(new Set(site.transports())).toEqual(new Set(["json2"]));
  });

  test.each([
    [READ, 60],
    [WRITE, 1],
  ])("a 429 on %j that asks for %i seconds is reported", async (call, seconds) => {
    const site = scriptedSite(page(429, { "retry-after": String(seconds) }));
    expect(await site.send(call)).toMatchObject({ kind: "rate_limited", retry_after_s: seconds });
    expect(site.sent).toHaveLength(1);
  });

  describe.each([
    ["UserError", fault(422, "odoo.exceptions.UserError")],
    ["ValueError", fault(500, "builtins.ValueError")],
    ["Unauthorized", fault(401, "werkzeug.exceptions.Unauthorized")],
    ["NoDatabase", () => new Response("<!DOCTYPE html><p>No database is selected</p>", { status: 404 })],
  ])("Odoo's own %s", (name, reply) => {
    test.each([READ, WRITE])("is the answer to $method", async (call) => {
      const site = scriptedSite(reply);
      expect(await site.send(call)).toMatchObject({ fault: { name } });
      expect(site.sent).toHaveLength(1);
    });
  });

  test.each([
    [READ, "too_large"],
    [WRITE, "unknown_outcome"],
  ])("a reply to %j over 16 MB is %s", async (call, kind) => {
    const site = scriptedSite(() => new Response(new Uint8Array(17 * 2 ** 20)));
    expect(await site.send(call)).toMatchObject({ kind });
    expect(site.sent).toHaveLength(1);
  });

  test("one call reads 4,000 times at most, and may still write", async () => {
    const channel = scriptedSite(SEVEN.json2).channel();
    for (let count = 0; count < 4000; count++) await channel.send(READ);
    await expect(channel.send(READ)).rejects.toMatchObject({ kind: "too_large" });
    expect(await channel.send(WRITE)).toEqual({ value: 7 });
  });

  test.each(["None unless allow_none is enabled", "&lt;class 'odoo.api.mail.activity'&gt; objects"])(
    "a result that XML-RPC cannot marshal (%s) was saved all the same",
    async (what) => {
      const traceback = `Traceback:\n  File "/usr/lib/python3/xmlrpc/client.py", line 9, in dumps\nTypeError: cannot marshal ${what}`;
      const site = scriptedSite(() => xmlFault(traceback), { transport: "xmlrpc" });
      expect(await site.send({ model: "res.partner", method: "action_done", ids: [1] })).toEqual({ value: null });
      expect(await site.send(WRITE)).toMatchObject({ kind: "unknown_outcome" });
    },
  );
});

describe("JSON-2's parameter names", () => {
  const unbound = (message) => fault(422, "werkzeug.exceptions.UnprocessableEntity", message)();

  test.each([
    [{ model: "m", method: "write", ids: [1], args: [{}] }, "values", "missing a required argument: 'values'"],
    [READ, "args", "got an unexpected keyword argument 'domain'"],
  ])("%j learns an override's name, %s", async (call, name, complaint) => {
    const value = call.ids ? true : 7;
    const site = scriptedSite((_transport, _number, body) =>
      name in JSON.parse(body) ? Response.json(value) : unbound(complaint),
    );
    expect([await site.send(call), await site.send(call)]).toEqual([{ value }, { value }]);
    expect(site.sent).toHaveLength(3);
  });

  test("positional arguments without names take the next transport, and do not unpin JSON-2", async () => {
    const site = scriptedSite((transport) => SEVEN[transport]());
    await site.send({ model: "m", method: "custom", ids: [1], args: [1] });
    await site.send(READ);
    expect(site.transports()).toEqual(["jsonrpc", "json2"]);
  });
});

describe("pacing", () => {
  async function sendMany(version, count, ms) {
    const site = scriptedSite((transport) => SEVEN[transport](), { version });
    const outcomes = Promise.allSettled(Array.from({ length: count }, () => site.channel(KEY, ms).send(READ)));
    await vi.runAllTimersAsync();
    return { site, outcomes: await outcomes, times: () => site.sent.map(({ at }) => at) };
  }

  test("Odoo Online gets a short burst, then one call a second, and no other Odoo waits", async () => {
    expect((await sendMany(["saas~19", 1], 8)).times()).toEqual([0, 0, 0, 0, 0, 1000, 2000, 3000]);
    expect((await sendMany([19, 0], 8)).times()).toEqual(Array(8).fill(0));
  });

  test("a call whose turn would come too late is refused, and delays no later call", async () => {
    const { site, outcomes, times } = await sendMany(["saas~19", 1], 30, 1500);
    expect(outcomes.slice(6)).toMatchObject(Array(24).fill({ reason: { kind: "rate_limited" } }));
    await site.send(READ);
    expect(times().slice(5)).toEqual([1000, 2000]);
  });
});
