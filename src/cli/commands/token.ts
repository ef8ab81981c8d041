import { Command } from "@commander-js/extra-typings";
import type { JsonObject } from "../../json.ts";
import { readSecret } from "../input.ts";
import { connect, segment, tenantPath } from "../operator.ts";
import { show, tell } from "../output.ts";
import { formatList } from "../table.ts";
import { gatewayOption, ODOO_KEY_HELP } from "./shared.ts";

export const token = new Command("token")
  .description("create, list and revoke bearer tokens")
  .addOption(gatewayOption())
  .addHelpText("afterAll", ODOO_KEY_HELP);

token
  .command("create")
  .description("print a new token for one Odoo user, this once")
  .argument("<tenant>")
  .argument("<login>", "the user's Odoo login")
  .option("--name <name>", "what the token is for, as the audit will show it")
  .option("--readonly", "the token cannot write")
  .action(async (slug, login, options) => {
    const operator = await connect(token.opts());
    const secret = await readSecret("ODOO_API_KEY", `The Odoo API key of ${login}`);
    const issued = await operator("POST", `${tenantPath(slug)}/tokens`, { login, secret, ...options });
    tell(`This token is not shown again. Its id is ${issued.id}.`);
    show(issued, String(issued.token));
  });

token
  .command("list")
  .description("list a tenant's tokens, connections and browser sign-ins")
  .argument("<tenant>")
  .action(async (slug) => {
    const found = await (await connect(token.opts()))<{ tokens: JsonObject[] }>("GET", `${tenantPath(slug)}/tokens`);
    const columns = ["id", "kind", "login", "client", "readonly", "key_refused", "expires_at"];
    show(found, formatList(found.tokens, columns, "There are none."));
  });

token
  .command("revoke")
  .description("end a token or connection, from its next call")
  .argument("<tenant>")
  .argument("<id>", "as token list shows it")
  // An id is random, and may begin with a hyphen.
  .allowUnknownOption()
  .action(async (slug, id) => {
    await (await connect(token.opts()))("DELETE", `${tenantPath(slug)}/tokens/${segment(id)}`);
    show({ revoked: id }, `Revoked ${id}.`);
  });
