import { supports } from "../compat/features.ts";
import type { Version } from "../compat/version.ts";

export const TRANSPORTS = ["json2", "jsonrpc", "xmlrpc"] as const;
export type Transport = (typeof TRANSPORTS)[number];

/** JSON-2 takes only an API key, and needs the Authorization header for it. */
export function automaticOrder(version: Version, { canUseBearer }: { canUseBearer: boolean }): Transport[] {
  if (supports(version, "json2Only")) return ["json2"];
  return supports(version, "json2") && canUseBearer ? [...TRANSPORTS] : ["jsonrpc", "xmlrpc"];
}

export function deprecationNotice(version: Version, transport: Transport): string | undefined {
  if (transport === "json2" || !supports(version, "legacyRpcDeprecated")) return undefined;
  return (
    "Odoo has deprecated JSON-RPC and XML-RPC, and removes them in Odoo Online 21.1 and Odoo 22. " +
    "To move to JSON-2, sign in with an API key, leave the transport on auto and let /json/2/ through any proxy."
  );
}
