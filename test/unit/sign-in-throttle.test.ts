import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { afterEach, expect, test, vi } from "vitest";
import { unwrap } from "../../src/failure.ts";
import { KEY, versionReply } from "./support/scripted-site.ts";
import { newTenant, useWorker } from "./support/worker.ts";

const outbound = useWorker();
afterEach(() => vi.useRealTimers());

const USER = { id: 2, login: "me", name: "Me", partner_id: [3, "Me"], company_id: [1, "Ours"], company_ids: [1] };
const WRONG = "b".repeat(40);

// Scripted, as a real Odoo's cooldown would lock out every other test.
async function signingIn(major, task) {
  outbound.mockImplementation(async (url, { body }) => {
    if (url.endsWith("version_info")) return versionReply([major, 0]);
    const { method, args = [] } = JSON.parse(body).params;
    const result = method === "authenticate" ? args[2] === KEY && USER.id : args[4] === "read" ? [USER] : true;
    return Response.json({ jsonrpc: "2.0", result });
  });
  const { slug } = await newTenant({ transport: "jsonrpc" });
  const id = await env.DB.prepare("SELECT object_id FROM tenants WHERE slug = ?").bind(slug).first("object_id");
  vi.useFakeTimers({ toFake: ["Date"] });
  await runInDurableObject(env.TENANTS.get(env.TENANTS.idFromString(id)), async (tenant) => {
    const after = async (seconds, secret) => {
      vi.setSystemTime(Date.now() + seconds * 1000);
      const settled = await tenant.signInBrowser({ login: "me", secret, source: "192.0.2.1" });
      return Promise.try(unwrap, settled).then(
        () => "in",
        ({ kind, fix }) => (kind === "auth" ? "refused" : fix),
      );
    };
    for (let failures = 0; failures < 10; failures++) expect(await after(3600, WRONG)).toBe("refused");
    await task(after);
  });
}

test("while Odoo 14 pauses sign-ins, a right key is told to wait, and not that it is wrong", () =>
  signingIn(14, async (after) => {
    outbound.mockClear();
    expect(await after(15, KEY)).toBe("Try again in 45 seconds.");
    expect(outbound).not.toHaveBeenCalled();
    expect(await after(45, WRONG)).toBe("refused");
    expect(await after(1, KEY)).toBe("Try again in 59 seconds.");
    expect(await after(59, KEY)).toBe("in");
    expect(await after(1, WRONG)).toBe("refused");
    expect(await after(1, KEY)).toBe("in");
  }));

test("Odoo 16 has no such pause", () => signingIn(16, async (after) => expect(await after(1, KEY)).toBe("in")));
