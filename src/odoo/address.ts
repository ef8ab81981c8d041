import { Buffer } from "node:buffer";
import { Failure } from "../failure.ts";

export type Address = { url: string; db?: string; authorization?: string };

const DOTTED_NAME = /^[\w-]+(\.[\w-]+)+$/;
const PRIVATE_NAME = /(^|\.)(localhost|local|localdomain|internal|intranet|lan|home|corp|arpa)$/;
const EXAMPLE = "Give the address that opens Odoo in a browser, such as https://mycompany.odoo.com.";

export function isLoopback(hostname: string): boolean {
  return hostname === "localhost" || hostname === "[::1]" || /^127(\.\d+){3}$/.test(hostname);
}

/** Takes any address from Odoo's browser bar, and refuses those that a credential must not be sent to. */
export function parseAddress(text: string, { allowLoopback }: { allowLoopback: boolean }): Address {
  const typed = text.trim();
  const hasScheme = /^(https?:|[a-z][\w+.-]*:\/\/)/i.test(typed);
  // URL parsing turns every spelling of an IP address into its one canonical form.
  const url = URL.parse(hasScheme ? typed : `https://${typed}`);
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw new Failure("invalid", "The Odoo URL is not a web address.", EXAMPLE);
  }
  url.hostname = url.hostname.replace(/(?<!\.)\.+$/, "");
  if (!(allowLoopback && isLoopback(url.hostname))) requirePublicHttps(url);
  else if (!hasScheme) url.protocol = "http:";

  const userInfo = `${url.username}:${url.password}`.replace(/(%[0-9a-f]{2})+/gi, (escapes) =>
    Buffer.from(escapes.replaceAll("%", ""), "hex").toString(),
  );
  return {
    url: url.origin,
    db: url.searchParams.get("db") || undefined,
    authorization: userInfo === ":" ? undefined : `Basic ${Buffer.from(userInfo).toString("base64")}`,
  };
}

function requirePublicHttps({ hostname, protocol }: URL): void {
  const isIp = hostname.startsWith("[") || /^[\d.]+$/.test(hostname);
  if (isIp || !DOTTED_NAME.test(hostname) || PRIVATE_NAME.test(hostname)) {
    throw new Failure(
      "invalid",
      `${hostname} is not a public host name.`,
      "Give Odoo a public name with HTTPS, for example through a tunnel, and use that.",
    );
  }
  if (protocol !== "https:") {
    throw new Failure("invalid", "The Odoo URL must use HTTPS, as keys are sent to it.", `Use https://${hostname}.`);
  }
}
