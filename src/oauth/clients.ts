import { Buffer } from "node:buffer";
import { decode } from "hono/utils/jwt/jwt";
import * as z from "zod";

export const newClient = z.strictObject({
  name: z.string().trim().min(1).max(100),
  redirect_uris: z.array(z.string().max(500)).min(1).max(10),
  /** A confidential client also gets a secret. */
  confidential: z.boolean().default(false),
});

/** A client id that is a URL must be on the list, as the provider would fetch it. Any other is looked up in storage. */
export function isAllowedClient(allowlist: string[], clientId: string): boolean {
  const url = URL.parse(clientId);
  if (!url) return true;
  // An encoded slash or dot could lead out from under a prefix on a server that decodes it.
  const isPlain = url.href === clientId && !/%2[ef]|%5c|;/i.test(url.pathname);
  return isPlain && allowlist.some((entry) => (entry.endsWith("/") ? clientId.startsWith(entry) : clientId === entry));
}

/** Every place that a token request can name its client in: RFC 6749 §2.3.1 and RFC 7523 §3. */
export function claimedClientIds(form: URLSearchParams, authorization: string | null): string[] {
  const basic = /^basic\s+(\S+)/i.exec(authorization ?? "")?.[1];
  const user = basic && Buffer.from(basic, "base64").toString("latin1").split(":")[0];
  const fromHeader = user ? (new URLSearchParams(`id=${user.replaceAll("&", "%26")}`).get("id") ?? "") : [];
  return [...form.getAll("client_id"), ...form.getAll("client_assertion").filter(Boolean).map(issuerOf)].concat(
    fromHeader,
  );
}

/** An assertion that cannot be read here must not reach the provider, which might read it. */
function issuerOf(assertion: string): string {
  try {
    return String(decode(assertion).payload.iss);
  } catch {
    return "https://unreadable.invalid/";
  }
}
