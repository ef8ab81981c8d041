import { Command } from "@commander-js/extra-typings";
import { show } from "../output.ts";
import { formatFields } from "../table.ts";
import { UsageError } from "../usage.ts";

export const deploy = new Command("deploy")
  .description("create what is missing on Cloudflare, migrate and deploy; safe to run again")
  .option("--name <name>", "of the Worker, and so of its database and bucket", "odoo-edge-mcp")
  .option("--dry-run", "let wrangler check the Worker and its bindings, and send nothing")
  .addHelpText(
    "after",
    `
Environment:
  CLOUDFLARE_API_TOKEN          or sign in first, with npx wrangler login
  CLOUDFLARE_ACCOUNT_ID         if you have several accounts
  ADMIN_TOKEN, ENCRYPTION_KEYS  used only if the Worker has none. Without them, they are made
  STATE_DIR                     where secrets that are made are saved (.state)`,
  )
  .action(async ({ name, dryRun }) => {
    if (!/^[a-z0-9]([a-z0-9-]{0,52}[a-z0-9])?$/.test(name)) {
      throw new UsageError("That name does not fit a Worker.", "Use up to 54 lower-case letters, digits and hyphens.");
    }
    const { rehearse, release } = await import("../deploy/deploy.ts");
    if (dryRun) {
      const result = await rehearse(name);
      const next = "Next, run the same command without --dry-run. That needs a Cloudflare account.";
      return show(result, `${result.report}\n\nThe check passed. Nothing was sent to Cloudflare.\n${next}`);
    }
    const result = await release(name);
    const { secrets, ...resources } = result;
    const states = Object.entries(secrets).map(([secret, { state, file }]) => [
      secret,
      file ? `set, from ${file}` : state,
    ]);
    const backUp = "\nBack up the encryption key: Cloudflare never shows it again, and changing it takes the old one.";
    const next = `\nNext, with ADMIN_TOKEN set: odoo-edge-mcp doctor --gateway ${result.url ?? "<its address>"}\nThe operator's console is at /admin there.`;
    const fields = formatFields({ ...resources, ...Object.fromEntries(states) });
    show(result, `${fields}\n${secrets.ENCRYPTION_KEYS.state === "set" ? backUp : ""}${next}`);
  });
