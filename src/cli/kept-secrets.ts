import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { statePath } from "./paths.ts";

const SECRETS = {
  ADMIN_TOKEN: { file: "admin-token", make: () => randomBytes(32).toString("base64url") },
  ENCRYPTION_KEYS: { file: "encryption-keys", make: () => `k1:${randomBytes(32).toString("base64")}` },
};

export type SecretName = keyof typeof SECRETS;

export const SECRET_NAMES = Object.keys(SECRETS) as SecretName[];

/** By way of a draft, so that an interruption cannot leave half a key. */
export function writePrivate(path: string, text: string): void {
  // The state may lie in someone's repository. Only a folder made here is hidden from git.
  if (mkdirSync(statePath(), { recursive: true, mode: 0o700 })) writeFileSync(statePath(".gitignore"), "*\n");
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(`${path}.new`, text, { mode: 0o600 });
  renameSync(`${path}.new`, path);
}

export function secretFile(directory: string, name: SecretName): string {
  return join(directory, SECRETS[name].file);
}

export function findSecret(directory: string, name: SecretName): string | undefined {
  const path = secretFile(directory, name);
  return existsSync(path) ? readFileSync(path, "utf8").trim() : undefined;
}

/** Made once, and never written over. */
export function keptSecret(directory: string, name: SecretName): string {
  const found = findSecret(directory, name);
  if (found !== undefined) return found;
  const made = SECRETS[name].make();
  writePrivate(secretFile(directory, name), `${made}\n`);
  return made;
}
