import { Command } from "@commander-js/extra-typings";
import { connect, tenantPath } from "../operator.ts";
import { show } from "../output.ts";
import { gatewayOption, OPERATOR_HELP } from "./shared.ts";

export const diagnose = new Command("diagnose")
  .description("print a support report that names no address, person or record")
  .argument("<tenant>")
  .addOption(gatewayOption())
  .addHelpText("after", OPERATOR_HELP)
  .action(async (slug, options) => show(await (await connect(options))("GET", `${tenantPath(slug)}/diagnose`)));
