import { Option } from "@commander-js/extra-typings";

export const gatewayOption = () =>
  new Option("--gateway <url>", "the gateway's address; without it, the one that dev runs").env("GATEWAY_URL");

export const OPERATOR_HELP = `
Environment:
  ADMIN_TOKEN   the operator token. Without it: on loopback the one that dev made, else a hidden prompt`;

export const ODOO_KEY_HELP = `${OPERATOR_HELP}
  ODOO_API_KEY  the user's key. Without it: a hidden prompt, or stdin`;
