import { vi } from "vitest";
import { OdooSite } from "../../../src/odoo/site.ts";
import { Channel } from "../../../src/odoo/transport/channel.ts";

export const KEY = "a".repeat(40);

export const versionReply = (parts) => Response.json({ jsonrpc: "2.0", result: { server_version_info: parts } });

/** A site whose every request, but for the version, gets `reply(transport, number, body)`. It runs on fake timers. */
export function scriptedSite(reply, { version = [19, 0], ...options } = {}) {
  vi.useFakeTimers();
  // Fake timers do not know the runtime's scheduler.
  vi.stubGlobal("scheduler", { wait: (ms) => new Promise((resolve) => setTimeout(resolve, ms)) });
  const start = Date.now();
  const sent = [];
  vi.stubGlobal("fetch", async (url, init) => {
    const [, first] = new URL(url).pathname.split("/");
    if (first === "web") return versionReply(version);
    const transport = first === "json" ? "json2" : first;
    sent.push({ transport, at: Date.now() - start, ...init });
    const aborted = new Promise((_resolve, reject) =>
      init.signal.addEventListener("abort", () => reject(new Error("aborted"))),
    );
    return Promise.race([reply(transport, sent.length, init.body), aborted]);
  });
  const kept = new Map();
  const memory = {
    get: (key) => kept.get(key),
    set: (key, value) => kept.set(key, value),
    forget: (key) => kept.delete(key),
  };
  const defaults = { url: "https://odoo.example", headers: {}, db: "db", transport: "auto", memory, onEvent: () => {} };
  const site = new OdooSite({ ...defaults, ...options });
  const channel = (secret = KEY, ms = 45_000) => new Channel(site, { login: "me", uid: 2, secret }, Date.now() + ms);
  return {
    sent,
    channel,
    transports: () => sent.map(({ transport }) => transport),
    /** Odoo's answer, or the failure's body. */
    async send(call, ms = undefined) {
      const outcome = channel(KEY, ms)
        .send(call)
        .catch((failure) => failure.toJSON());
      await vi.runAllTimersAsync();
      return outcome;
    },
  };
}
