import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Failure } from "../../failure.ts";
import { GATEWAY_VERSION } from "../../gateway-version.ts";
import type { SecretName } from "../kept-secrets.ts";
import { tell } from "../output.ts";
import { Account } from "./account.ts";
import { type NewSecret, supplySecrets } from "./secrets.ts";

function openAccount(name: string): Account {
  const directory = mkdtempSync(join(tmpdir(), "odoo-edge-mcp-"));
  // On exit, because an interruption skips a `finally`, and secrets pass through this folder.
  process.on("exit", () => rmSync(directory, { recursive: true, force: true }));
  return new Account(name, directory);
}

export async function rehearse(name: string) {
  const account = openAccount(name);
  return { dry_run: true, version: GATEWAY_VERSION, ...account.names, report: await account.rehearse() };
}

/** Each step looks before it acts, so a run that was cut off is finished by the next. */
export async function release(name: string) {
  const account = openAccount(name);
  tell(`Looking for the database ${account.names.database}`);
  if (!(await account.hasDatabase())) {
    // The database is made first, so this Worker is another program, or would lose its tenants to an empty one.
    if (await account.secrets()) {
      const message = `There is a Worker named ${name}, but no database of that name.`;
      throw new Failure("invalid", message, "Choose another --name, or delete that Worker. Nothing was changed.");
    }
    tell("Creating it");
    await account.createDatabase();
  }
  tell("Applying its migrations");
  await account.migrate();

  tell(`Deploying the Worker ${name}`);
  let supplied: NewSecret[] = [];
  let upload = await account.upload();
  if ("missing" in upload) {
    tell(`Adding ${upload.missing.join(" and ")}`);
    supplied = await supplySecrets(account, upload.missing);
    // Now, because after a failure the next run may find them set.
    for (const { name: secret, file } of supplied) if (file) tell(`${secret} is saved in ${file}`);
    upload = await account.upload(Object.fromEntries(supplied.map((secret) => [secret.name, secret.value])));
  }
  if ("missing" in upload) {
    throw new Failure("unavailable", `Cloudflare still misses ${upload.missing.join(" and ")}.`, "Deploy again.");
  }

  const stateOf = (secret: SecretName) => {
    const added = supplied.find((found) => found.name === secret);
    return { state: added ? "set" : "kept", file: added?.file };
  };
  return {
    url: upload.targets.find((target) => target.startsWith("https://")),
    version: GATEWAY_VERSION,
    ...account.names,
    secrets: { ADMIN_TOKEN: stateOf("ADMIN_TOKEN"), ENCRYPTION_KEYS: stateOf("ENCRYPTION_KEYS") },
  };
}
