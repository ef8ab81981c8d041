import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { afterEach, expect, test, vi } from "vitest";
import { OdooSession } from "../../src/odoo/session.ts";
import { OdooSite } from "../../src/odoo/site.ts";
import { StoredMemory } from "../../src/store/memory.ts";
import { migrate } from "../../src/store/migrate.ts";
import { KEY, versionReply } from "./support/scripted-site.ts";

afterEach(() => vi.unstubAllGlobals());

test("an upgrade of Odoo drops what was learnt from it, and keeps the keys of imports", () =>
  runInDurableObject(env.TENANTS.get(env.TENANTS.newUniqueId()), async (_tenant, { storage }) => {
    migrate(storage);
    const memory = new StoredMemory(storage.sql);
    const options = { url: "https://odoo.example", headers: {}, db: "db", transport: "auto", memory, onEvent() {} };
    const credential = { login: "me", uid: 2, secret: KEY };
    const session = new OdooSession({ site: new OdooSite(options), credential, deadline: Date.now() + 45_000 });
    async function factOn(major) {
      vi.stubGlobal("fetch", async () => versionReply([major, 0]));
      await session.version({ fresh: true });
      return session.remember("fact", async () => major);
    }
    expect(await factOn(18)).toBe(18);
    memory.set("import/res.partner/email/", true, 60_000);
    expect(await factOn(19)).toBe(19);
    expect(memory.get("import/res.partner/email/")).toBe(true);
  }));
