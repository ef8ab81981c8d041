import { requireAdminToken } from "../../env.ts";
import { Failure } from "../../failure.ts";
import { Keyring } from "../../secrets.ts";
import { keptSecret, SECRET_NAMES, type SecretName, secretFile } from "../kept-secrets.ts";
import { statePath } from "../paths.ts";
import type { Account } from "./account.ts";

export type NewSecret = { name: SecretName; value: string; file?: string };

/**
 * Values for the secrets that an upload found `missing`. A replaced key loses every tenant's data, so the list of the
 * Worker's secrets must agree, and there must be no tenant to lose.
 */
export async function supplySecrets(account: Account, missing: string[]): Promise<NewSecret[]> {
  const { worker } = account.names;
  const listed = await account.secrets();
  const disputed = missing.find((name) => listed?.includes(name));
  if (disputed) {
    const message = `Cloudflare lists the secret ${disputed}, and also says that it is not set.`;
    throw new Failure("unavailable", message, "Deploy again later. No secret was replaced.");
  }
  if (missing.includes("ENCRYPTION_KEYS") && (await account.countTenants()) > 0) {
    throw new Failure(
      "unavailable",
      "The database has tenants, but the Worker has no ENCRYPTION_KEYS. A new key would not open their data.",
      listed
        ? `Put the original back with \`npx wrangler secret put ENCRYPTION_KEYS --name ${worker}\`, and deploy again.`
        : `The Worker ${worker} is gone, and its tenants' data with it. Start anew under another --name.`,
    );
  }
  // Saved before it is uploaded, so that no key is ever in use without a copy.
  const directory = statePath("deployments", worker);
  return SECRET_NAMES.filter((name) => missing.includes(name)).map((name) => {
    const given = process.env[name];
    const value = given || keptSecret(directory, name);
    if (name === "ADMIN_TOKEN") requireAdminToken({ ADMIN_TOKEN: value });
    else new Keyring(value);
    return { name, value, file: given ? undefined : secretFile(directory, name) };
  });
}
