import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { GATEWAY_VERSION } from "../gateway-version.ts";
import { audit } from "./commands/audit.ts";
import { call } from "./commands/call.ts";
import { deploy } from "./commands/deploy.ts";
import { dev } from "./commands/dev.ts";
import { diagnose } from "./commands/diagnose.ts";
import { doctor } from "./commands/doctor.ts";
import { policy } from "./commands/policy.ts";
import { tenant } from "./commands/tenant.ts";
import { token } from "./commands/token.ts";
import { answerInJson } from "./output.ts";
import { supervise } from "./process/supervise.ts";
import { UsageError } from "./usage.ts";

const program = new Command("odoo-edge-mcp")
  .description("A multi-tenant MCP gateway to Odoo, on Cloudflare Workers.")
  .version(GATEWAY_VERSION, "--version")
  .option("--json", "print the result, or the error, as one line of JSON")
  .on("option:json", answerInJson)
  .addHelpText("after", "\nExit codes: 0 done, 1 the job failed or a check is negative, 2 wrong usage.");

for (const command of [dev, deploy, tenant, token, call, doctor, diagnose, audit, policy]) program.addCommand(command);

/** Commander's complaints become ours, with exit code 2. */
function adopt(command: CommandUnknownOpts, path: string): void {
  command.configureHelp({ showGlobalOptions: true }).configureOutput({ outputError() {} });
  command.exitOverride(({ exitCode, code, message }) => {
    if (exitCode === 0) return;
    // What was refused may be a secret that someone tried to pass.
    const cause = message.replace(/^error: /, "").replace(/(?<=^unknown option '[^=]*)=.*(?=')|(?<= got \d+):.*/s, "");
    throw new UsageError(code === "commander.help" ? "A command is missing." : cause, `See ${path} --help.`);
  });
  for (const child of command.commands) adopt(child, `${path} ${child.name()}`);
}

adopt(program, program.name());
await supervise(() => program.parseAsync());
