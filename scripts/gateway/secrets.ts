import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Problem } from "../problem.ts";

const passedOn = ["PUBLIC_URL", "OTLP_ENDPOINT", "OTLP_HEADERS"];

/** By way of a draft, so that an interruption cannot leave half a key. */
function writePrivate(path: string, text: string): void {
  writeFileSync(`${path}.new`, text, { mode: 0o600 });
  renameSync(`${path}.new`, path);
}

function kept(path: string, generate: () => string): string {
  if (!existsSync(path)) writePrivate(path, `${generate()}\n`);
  return readFileSync(path, "utf8").trim();
}

/** Wrangler expands `$NAME` even inside quotes, and has no way to escape a quote. */
function envLine([name, value]: [string, string]): string {
  const quote = ["'", "`"].find((mark) => !value.includes(mark));
  if (!quote) throw new Problem(`${name} holds both ' and \`, which wrangler cannot read. Leave one of them out.`);
  return `${name}=${quote}${value.replaceAll("$", "\\$")}${quote}\n`;
}

/** Writes the Worker's variables to a file, because any user of the machine can read a command line. */
export function prepareSecrets(stateDir: string, givenToken?: string) {
  mkdirSync(stateDir, { recursive: true, mode: 0o700 });
  const tokenFile = join(stateDir, "admin-token");
  const adminToken = givenToken || kept(tokenFile, () => randomBytes(32).toString("base64url"));
  const variables: Record<string, string> = {
    LOCAL: "true",
    ADMIN_TOKEN: adminToken,
    ENCRYPTION_KEYS: kept(join(stateDir, "encryption-keys"), () => `k1:${randomBytes(32).toString("base64")}`),
  };
  for (const name of passedOn) {
    if (process.env[name]) variables[name] = process.env[name];
  }
  const envFile = join(stateDir, "worker.env");
  writePrivate(envFile, Object.entries(variables).map(envLine).join(""));
  return { envFile, adminToken, tokenFile: givenToken ? undefined : tokenFile };
}
