import { Hono } from "hono";
import type { Env } from "./env.ts";
import { Failure } from "./failure.ts";
import { GATEWAY_VERSION } from "./gateway-version.ts";

export const healthRoutes = new Hono<{ Bindings: Env }>().get("/health", async (c) => {
  try {
    await c.env.DB.prepare("SELECT 1 FROM tenants LIMIT 1").run();
  } catch {
    throw new Failure(
      "unavailable",
      "The tenant registry cannot be read.",
      "Check the D1 binding, and apply its migrations.",
    );
  }
  return c.json({ ok: true, version: GATEWAY_VERSION });
});
