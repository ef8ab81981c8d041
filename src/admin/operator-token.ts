import type { MiddlewareHandler } from "hono";
import { timingSafeEqual } from "hono/utils/buffer";
import { type Env, requireAdminToken } from "../env.ts";
import { Failure } from "../failure.ts";
import { bearerOf } from "../input.ts";

export const operatorOnly: MiddlewareHandler<{ Bindings: Env }> = async (c, next) => {
  c.header("cache-control", "no-store");
  // Or no token at all would equal a secret that is not set.
  requireAdminToken(c.env);
  const token = bearerOf(c.req.raw) ?? "";
  if (await timingSafeEqual(token, c.env.ADMIN_TOKEN ?? "")) return next();
  c.header("www-authenticate", "Bearer");
  throw new Failure("auth", "The operator token is missing or wrong.", "Send Authorization: Bearer <ADMIN_TOKEN>.");
};
