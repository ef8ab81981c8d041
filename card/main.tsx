import { App } from "@modelcontextprotocol/ext-apps";

await new App({ name: "odoo-card", version: "1" }).connect();
