import type { Context } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { expandIPv6 } from "hono/utils/ipaddr";
import { Failure, type FailureBody, type FailureKind } from "../failure.ts";

/** The longest that browsers keep a cookie. The session itself ends in the tenant's object. */
const COOKIE_SECONDS = 400 * 86_400;

export const HTTP_STATUS = {
  invalid: 400,
  auth: 401,
  policy: 403,
  access: 403,
  too_large: 413,
  odoo: 422,
  rate_limited: 429,
  internal: 500,
  unknown_outcome: 502,
  unavailable: 503,
} as const satisfies Record<FailureKind, number>;

export function statusOf({ kind, status }: FailureBody): ContentfulStatusCode {
  return (status as ContentfulStatusCode | undefined) ?? HTTP_STATUS[kind];
}

export function sessionCookie(c: Context, slug: string): string | undefined {
  return getCookie(c, `session-${slug}`, "host");
}

export function setSessionCookie(c: Context, slug: string, value: string): void {
  setCookie(c, `session-${slug}`, value, { prefix: "host", httpOnly: true, sameSite: "Lax", maxAge: COOKIE_SECONDS });
}

export function clearSessionCookie(c: Context, slug: string): void {
  deleteCookie(c, `session-${slug}`, { prefix: "host" });
}

/** The first value of a form's field. `all` has every field. */
export type Fields = ((name: string) => string) & { all: URLSearchParams };

/** The fields of a form that one of our own pages sent. */
export async function readOwnForm(c: Context): Promise<Fields> {
  if (c.req.header("origin") !== new URL(c.req.url).origin) {
    throw new Failure(
      "access",
      "This form was not sent from the gateway's own page.",
      "Open the page again and use its buttons.",
    );
  }
  const all = new URLSearchParams(await c.req.text());
  return Object.assign((name: string) => all.get(name) ?? "", { all });
}

/** Where a request came from. With IPv6, one visitor has a whole /64 of addresses to choose from. */
export function sourceOf(c: Context): string {
  const address = c.req.header("cf-connecting-ip") ?? "unknown";
  return address.includes(":") ? expandIPv6(address).split(":").slice(0, 4).join(":") : address;
}
