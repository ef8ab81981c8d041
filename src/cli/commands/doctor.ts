import { Command } from "@commander-js/extra-typings";
import { passes } from "../../checks.ts";
import { examineGateway, examineTenant } from "../examine.ts";
import { oneLine, showVerdict } from "../output.ts";
import { UsageError } from "../usage.ts";
import { gatewayOption, ODOO_KEY_HELP } from "./shared.ts";

export const doctor = new Command("doctor")
  .description("check an installation and a tenant's way to Odoo, step by step; exit code 1 if a step fails")
  .argument("[tenant]", "without it, only the installation")
  .option("--login <login>", "also sign in to Odoo as this user")
  .addOption(gatewayOption())
  .addHelpText("after", ODOO_KEY_HELP)
  .action(async (slug, { login, gateway }) => {
    if (login && !slug) throw new UsageError("--login needs a tenant.", "Name the tenant to sign in to.");
    const { checks, operator } = await examineGateway(gateway);
    if (slug) checks.push(...(await examineTenant(operator, slug, login)));
    const width = Math.max(...checks.map(({ name }) => name.length));
    const line = (status: string, name: string, text: string) =>
      `${status.padEnd(7)}  ${name.padEnd(width)}  ${oneLine(text)}`;
    const lines = checks.flatMap(({ status, name, message, fix }) => [
      line(status, name, message),
      ...(fix ? [line("", "", fix)] : []),
    ]);
    showVerdict(passes(checks), { ok: passes(checks), checks }, lines.join("\n"));
  });
