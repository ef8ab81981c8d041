import { App } from "@modelcontextprotocol/ext-apps";
import { GATEWAY_VERSION } from "../src/gateway-version.ts";

/** The card's one way out. It is used to open links, and never to call a tool. */
export const host = new App({ name: "odoo-card", version: GATEWAY_VERSION });
