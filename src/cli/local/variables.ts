import { keptSecret, secretFile, writePrivate } from "../kept-secrets.ts";
import { statePath } from "../paths.ts";
import { UsageError } from "../usage.ts";

const PASSED_ON = ["PUBLIC_URL", "OTLP_ENDPOINT", "OTLP_HEADERS"];

/** Wrangler expands `$NAME` even inside quotes, and has no way to escape a quote. */
function envLine([name, value]: [string, string]): string {
  const quote = ["'", "`"].find((mark) => !value.includes(mark));
  if (!quote)
    throw new UsageError(`${name} holds both ' and \`, which wrangler cannot read.`, "Leave one of them out.");
  return `${name}=${quote}${value.replaceAll("$", "\\$")}${quote}\n`;
}

/** Writes the Worker's variables to a file, because any user of the machine can read a command line. */
export function writeVariables() {
  const givenToken = process.env.ADMIN_TOKEN;
  const adminToken = givenToken || keptSecret(statePath(), "ADMIN_TOKEN");
  const variables: Record<string, string> = {
    LOCAL: "true",
    ADMIN_TOKEN: adminToken,
    ENCRYPTION_KEYS: keptSecret(statePath(), "ENCRYPTION_KEYS"),
  };
  for (const name of PASSED_ON) {
    if (process.env[name]) variables[name] = process.env[name];
  }
  const envFile = statePath("worker.env");
  writePrivate(envFile, Object.entries(variables).map(envLine).join(""));
  return { envFile, adminToken, tokenFile: givenToken ? undefined : secretFile(statePath(), "ADMIN_TOKEN") };
}
