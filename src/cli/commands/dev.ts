import { Command } from "@commander-js/extra-typings";

export const dev = new Command("dev")
  .description("run the gateway on this machine, on loopback")
  .addHelpText(
    "after",
    `
Environment:
  PORT         where it listens (8787)
  STATE_DIR    all data, and the key that encrypts it (.state)
  ADMIN_TOKEN  the operator token (made once, in STATE_DIR)
  PUBLIC_URL   the address of a tunnel or proxy in front`,
  )
  .action(async () => {
    const [{ startGateway }, { serve }] = await Promise.all([
      import("../local/gateway.ts"),
      import("../local/serve.ts"),
    ]);
    await serve(await startGateway());
  });
