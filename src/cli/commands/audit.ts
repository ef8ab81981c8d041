import { Command } from "@commander-js/extra-typings";
import { connect, tenantPath } from "../operator.ts";
import { showVerdict } from "../output.ts";
import { gatewayOption, OPERATOR_HELP } from "./shared.ts";

type Verification = { ok: boolean; entries: number; broken?: { seq: number; problem: string } };

export const audit = new Command("audit")
  .description("check a tenant's audit")
  .addOption(gatewayOption())
  .addHelpText("afterAll", OPERATOR_HELP);

audit
  .command("verify")
  .description("check that no entry was changed, added or removed; exit code 1 if one was")
  .argument("<tenant>")
  .action(async (slug) => {
    const result = await (await connect(audit.opts()))<Verification>("GET", `${tenantPath(slug)}/audit/verify`);
    const { ok, entries, broken } = result;
    const verdict = ok ? "The audit is intact." : `The audit is broken at entry ${broken?.seq}: ${broken?.problem}.`;
    showVerdict(ok, result, `${verdict} Entries verified: ${entries}.`);
  });
