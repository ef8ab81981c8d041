import { Command } from "@commander-js/extra-typings";
import { isObject, type JsonObject } from "../../json.ts";
import { confirm, readObject } from "../input.ts";
import { connect, tenantPath } from "../operator.ts";
import { show, tell } from "../output.ts";
import { formatFields, formatList } from "../table.ts";
import { UsageError } from "../usage.ts";
import { gatewayOption, OPERATOR_HELP } from "./shared.ts";

const SETTINGS = "any settings, as a JSON object, @file or - for stdin";
const NOT_AN_ARGUMENT = "Put it under headers, in settings that come from @file or stdin.";

export const tenant = new Command("tenant")
  .description("add, list, change and delete tenants")
  .addOption(gatewayOption())
  .addHelpText("afterAll", OPERATOR_HELP);

tenant
  .command("add")
  .description("add a tenant, and print its connector URL")
  .argument("<tenant>", "its name in URLs: lower-case letters, digits and hyphens")
  .argument("<odoo-url>", "any address from Odoo's browser bar")
  .argument("[settings]", SETTINGS)
  .option("--db <name>", "the database, if it cannot be worked out")
  .option("--profile <name>", "readonly, standard (the default), builder or full")
  .option("--policy <file>", "a policy document")
  .option("--readonly", "hide and refuse the write tools")
  .action(async (slug, url, json, flags) => {
    const settings = await readSettings(json, { ...flags, url });
    const created = await (await connect(tenant.opts()))("POST", "/tenants", { ...settings, slug });
    showSaved(created, ["url", "db", "profile", "readonly"]);
  });

tenant
  .command("list")
  .description("list all tenants")
  .action(async () => {
    const operator = await connect(tenant.opts());
    const tenants: JsonObject[] = [];
    for (let after: string | undefined = ""; after !== undefined; ) {
      const query: string = `/tenants?after=${encodeURIComponent(after)}`;
      const page = await operator<{ tenants: JsonObject[]; next_after?: string }>("GET", query);
      tenants.push(...page.tenants);
      after = page.next_after;
    }
    const columns = ["slug", "url", "db", "profile", "enabled", "suspended", "readonly"];
    if (tenants.some((found) => found.error)) columns.push("error");
    show({ tenants }, formatList(tenants, columns, "There is no tenant yet."));
  });

tenant
  .command("show")
  .description("print a tenant's settings")
  .argument("<tenant>")
  .action(async (slug) => {
    const settings = await (await connect(tenant.opts()))("GET", tenantPath(slug));
    show(settings, formatFields(settings));
  });

tenant
  .command("set")
  .description("change settings: all of them, or none")
  .argument("<tenant>")
  .argument("[settings]", SETTINGS)
  .option("--url <odoo-url>", "move to another Odoo, which ends every connection")
  .option("--db <name>", "move to another database, which ends every connection")
  .option("--profile <name>", "readonly, standard, builder or full")
  .option("--policy <file>", "a policy document")
  .option("--readonly", "hide and refuse the write tools")
  .option("--no-readonly", "offer them again")
  .option("--enabled", "switch the connector on")
  .option("--no-enabled", "switch it off")
  .option("--yes", "do not ask before a move")
  .action(async (slug, json, { yes, ...flags }) => {
    const patch = await readSettings(json, flags);
    if (Object.keys(patch).length === 0) throw new UsageError("No setting was given.", "See tenant set --help.");
    const operator = await connect(tenant.opts());
    if ("url" in patch || "db" in patch) {
      const current = await operator("GET", tenantPath(slug));
      const moves = ["url", "db"].some((name) => name in patch && patch[name] !== current[name]);
      const warning = `A new url or db erases every connection, token, approval, undo record and file of ${slug}.`;
      if (moves) await confirm(warning, slug, { yes });
    }
    showSaved(await operator("PATCH", tenantPath(slug), patch), Object.keys(patch));
  });

tenant
  .command("delete")
  .description("erase a tenant, its audit included")
  .argument("<tenant>")
  .option("--yes", "do not ask")
  .action(async (slug, options) => {
    const operator = await connect(tenant.opts());
    await confirm(`This erases all the data of ${slug}, and its name cannot be used again.`, slug, options);
    await operator("DELETE", tenantPath(slug));
    show({ deleted: slug }, `Deleted ${slug}.`);
  });

async function readSettings(json: string | undefined, flags: { url?: string; policy?: string }): Promise<JsonObject> {
  const given = json === undefined ? {} : await readObject(json, "settings");
  const typed: JsonObject = { ...(json?.trim().startsWith("{") && given), ...flags };
  if (typed.headers || /^([a-z]+:\/\/)?[^/?#]*@/i.test(String(typed.url).trim())) {
    throw new UsageError("A proxy's credential must not be an argument, which others can read.", NOT_AN_ARGUMENT);
  }
  const twice = Object.keys(flags).find((name) => name in given);
  if (twice) throw new UsageError(`${twice} is given twice.`, "Keep it in the settings or outside them.");
  return { ...given, ...flags, ...(flags.policy !== undefined && { policy: await readPolicy(flags.policy) }) };
}

function readPolicy(path: string): Promise<JsonObject> {
  return readObject(`@${path}`, "policy's contents");
}

function showSaved(saved: JsonObject, names: string[]): void {
  const { version, problem } = isObject(saved.odoo) ? saved.odoo : ({} as JsonObject);
  const shown = Object.fromEntries(["connector_url", ...names].map((name) => [name, saved[name]]));
  show(saved, formatFields({ ...shown, odoo: isObject(version) ? `${version.name} (${version.edition})` : undefined }));
  if (isObject(problem)) tell(`Saved, but: ${problem.message}\n${problem.fix}`);
  if (saved.policy_warning) tell(String(saved.policy_warning));
}
