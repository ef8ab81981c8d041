import { Failure } from "../../failure.ts";
import { show } from "../output.ts";
import { type Gateway, SEE_ABOVE } from "./gateway.ts";

/** Tells the operator how to reach the gateway, and keeps the command running for as long as it does. */
export async function serve({ url, tokenFile, ended }: Gateway): Promise<never> {
  const lines = [
    `The gateway is at ${url}`,
    `To add teams, open ${url}/admin and sign in with the operator token,`,
    `which is in ${tokenFile ?? "$ADMIN_TOKEN"}`,
    "Press Ctrl-C to stop it.",
  ];
  show({ url, token_file: tokenFile ?? null }, lines.join("\n"));
  await ended;
  throw new Failure("unavailable", "The gateway has stopped.", SEE_ABOVE);
}
