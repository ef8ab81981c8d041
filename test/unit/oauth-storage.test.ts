import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { afterEach, expect, test, vi } from "vitest";
import { isAllowedClient } from "../../src/oauth/clients.ts";
import { migrate } from "../../src/store/migrate.ts";
import { OAuthKv } from "../../src/store/oauth-kv.ts";
import { KNOWN_CLIENTS } from "../../src/tenant/settings.ts";

afterEach(() => vi.restoreAllMocks());

const withKv = (task) => () =>
  runInDurableObject(env.TENANTS.get(env.TENANTS.newUniqueId()), (_tenant, { storage }) => {
    migrate(storage);
    const deleted = [];
    return task(new OAuthKv(storage.sql, (...event) => deleted.push(event)), deleted);
  });

test(
  "values come back as text or JSON, and a missing one as null",
  withKv(async (kv, deleted) => {
    await kv.put("a", "first");
    await kv.put("a", '{"é":1}');
    const forms = await Promise.all([undefined, "text", "json", { type: "json" }].map((type) => kv.get("a", type)));
    expect(forms).toEqual(['{"é":1}', '{"é":1}', { é: 1 }, { é: 1 }]);
    await kv.delete("a");
    expect([await kv.get("a", "json"), deleted]).toEqual([null, [["a", "deleted"]]]);
  }),
);

test(
  "a value ends at its time, unless it was put again without one",
  withKv(async (kv, deleted) => {
    const now = Date.now();
    await kv.put("relative", "1", { expirationTtl: 60 });
    await kv.put("absolute", "1", { expiration: Math.floor(now / 1000) + 60 });
    await kv.put("renewed", "1", { expirationTtl: 60 });
    await kv.put("renewed", "2");
    expect((await kv.list()).keys).toHaveLength(3);
    vi.spyOn(Date, "now").mockReturnValue(now + 120_000);
    expect([await kv.get("relative"), await kv.get("absolute"), await kv.get("renewed")]).toEqual([null, null, "2"]);
    expect((await kv.list()).keys).toMatchObject([{ name: "renewed" }]);
    kv.sweep();
    expect(deleted.sort()).toEqual([
      ["absolute", "expired"],
      ["relative", "expired"],
    ]);
  }),
);

test(
  "a list takes its prefix literally, and pages through deletions",
  withKv(async (kv) => {
    const prefix = `token:a_%${"x".repeat(60)}:`;
    const names = ["", "1", "2", "Z", "é"].map((tail) => prefix + tail);
    for (const name of [...names, prefix.replace("_", "b"), prefix.toUpperCase()])
      await kv.put(name, "1", { metadata: { name } });
    const listed = [];
    let page = {};
    do {
      page = await kv.list({ prefix, limit: 2, cursor: page.cursor });
      listed.push(...page.keys);
      for (const { name } of page.keys) await kv.delete(name);
    } while (!page.list_complete);
    expect(listed).toEqual(names.map((name) => ({ name, metadata: { name } })));
  }),
);

test.each([
  ["https://claude.ai/oauth/mcp-oauth-client-metadata", true],
  ["https://claude.ai/oauth/mcp-oauth-client-metadata/confidential_client", true],
  ["https://claude.ai/oauth/claude-code-client-metadata", true],
  ["https://chatgpt.com/oauth/client.json", true],
  ["https://chatgpt.com/oauth/codex/1/client.json", true],
  ["https://vscode.dev/oauth/client-metadata.json", true],
  ["https://claude.ai/oauth/mcp-oauth-client-metadata2", false],
  ["https://claude.ai.example/oauth/mcp-oauth-client-metadata", false],
  ["https://chatgpt.com/oauth/../share/1", false],
  ["https://chatgpt.com/oauth/..%2Fshare", false],
  ["http://chatgpt.com/oauth/client.json", false],
])("by default, %s is allowed: %s", (id, allowed) => {
  expect(isAllowedClient(KNOWN_CLIENTS, id)).toBe(allowed);
});
