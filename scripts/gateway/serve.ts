import { Problem } from "../problem.ts";
import type { Gateway } from "./index.ts";

/** Tells the operator how to reach the gateway, and keeps the script running for as long as it does. */
export async function serve({ url, tokenFile, ended }: Gateway): Promise<never> {
  console.log(`The gateway is at ${url}`);
  console.log(`The operator token is in ${tokenFile ?? "$ADMIN_TOKEN"}`);
  console.log("Press Ctrl-C to stop it.");
  await ended;
  throw new Problem("The gateway has stopped. Wrangler's messages, if any, are above.");
}
