import { RESOURCE_MIME_TYPE } from "@modelcontextprotocol/ext-apps/server";
import type { ReadResourceResult, Resource } from "@modelcontextprotocol/server";
import page from "../../.cache/card.html";
import { HOUR_MS } from "../clock.ts";
import type { Tool } from "../tools/tool.ts";

const READS_WITH_A_CARD = ["odoo_search_read", "odoo_read", "odoo_read_group"];

/** One MCP App for every tool: it draws whichever kind of result it is handed. Its source is in `card/`. */
export const CARD = {
  uri: "ui://odoo/card",
  name: "card",
  title: "Result card",
  description: "Draws a tool's result in the chat. It holds no data.",
  mimeType: RESOURCE_MIME_TYPE,
  _meta: { ui: { csp: { connectDomains: [], resourceDomains: [] }, prefersBorder: true } },
} satisfies Resource;

/** A policy can hold any change for approval, so every tool that writes has the card. */
export function hasCard({ name, writes }: Tool): boolean {
  return writes || READS_WITH_A_CARD.includes(name);
}

export function readCard(): ReadResourceResult {
  const { uri, mimeType, _meta } = CARD;
  return { contents: [{ uri, mimeType, text: page, _meta }], ttlMs: HOUR_MS };
}
