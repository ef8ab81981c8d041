import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { afterEach, expect, test, vi } from "vitest";
import { OdooSession } from "../../src/odoo/session.ts";
import { OdooSite } from "../../src/odoo/site.ts";
import { Lasting } from "../../src/store/lasting.ts";
import { StoredMemory } from "../../src/store/memory.ts";
import { migrate } from "../../src/store/migrate.ts";
import { KEY, versionReply } from "./support/scripted-site.ts";

afterEach(() => {
  vi.unstubAllGlobals();
  vi.useRealTimers();
});

const MINUTE = 60_000;

const inNewObject = (task) =>
  runInDurableObject(env.TENANTS.get(env.TENANTS.newUniqueId()), (_tenant, { storage }) => {
    migrate(storage);
    return task({ memory: new StoredMemory(storage.sql), lasting: new Lasting(storage.sql), sql: storage.sql });
  });

test("an upgrade of Odoo drops what was learnt from it, and keeps what must last", () =>
  inNewObject(async ({ memory, lasting }) => {
    const options = { url: "https://odoo.example", headers: {}, db: "db", transport: "auto", memory, onEvent() {} };
    const credential = { login: "me", uid: 2, secret: KEY };
    const session = new OdooSession({ site: new OdooSite(options), credential, deadline: Date.now() + 45_000 });
    async function factOn(major) {
      vi.stubGlobal("fetch", async () => versionReply([major, 0]));
      await session.version({ fresh: true });
      return session.remember("fact", async () => major);
    }
    expect(await factOn(18)).toBe(18);
    lasting.set("import/res.partner/email/", true, MINUTE);
    expect(await factOn(19)).toBe(19);
    expect(lasting.get("import/res.partner/email/")).toBe(true);
  }));

test("objects share no value", () =>
  inNewObject(async ({ memory }) => {
    memory.set("user/2/user", "ours", MINUTE);
    await inNewObject((other) => {
      expect(other.memory.get("user/2/user")).toBeUndefined();
      other.memory.set("user/2/user", "theirs", MINUTE);
    });
    expect(memory.get("user/2/user")).toBe("ours");
  }));

test("the objects of an isolate share one bound, past which a value comes from SQLite again", () =>
  inNewObject(async ({ memory, lasting }) => {
    const schema = { model: "res.partner" };
    memory.set("schema", schema, MINUTE);
    lasting.set("key", [7], MINUTE);
    expect(memory.get("schema")).toBe(schema);
    for (let objects = 0; objects < 9; objects++)
      await inNewObject((other) => other.memory.set("schema", "x".repeat(1_000_000), MINUTE));
    expect(memory.get("schema")).not.toBe(schema);
    expect(memory.get("schema")).toEqual(schema);
    expect(lasting.get("key")).toEqual([7]);
  }));

test("a value too large for a row leaves no older one in the cache, and is refused where it must last", () =>
  inNewObject(({ memory, lasting, sql }) => {
    const large = "€".repeat(700_000);
    for (const store of [memory, lasting]) store.set("key", "old", MINUTE);
    memory.set("key", large, MINUTE);
    expect(memory.get("key")).toBe(large);
    expect(new StoredMemory(sql).get("key")).toBeUndefined();
    expect(() => lasting.set("key", large, MINUTE)).toThrow("over the 1.8 MB");
    expect(lasting.get("key")).toBe("old");
  }));

test("a value lasts until its time, and is then swept", () =>
  inNewObject(({ lasting, sql }) => {
    vi.useFakeTimers({ toFake: ["Date"] });
    lasting.set("short", 1, MINUTE);
    lasting.set("long", 2, 2 * MINUTE);
    vi.setSystemTime(Date.now() + MINUTE);
    expect([lasting.get("short"), lasting.get("long")]).toEqual([undefined, 2]);
    lasting.sweep();
    expect(sql.exec("SELECT key FROM lasting").toArray()).toEqual([{ key: "long" }]);
  }));
