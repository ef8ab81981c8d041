import { Buffer } from "node:buffer";
import { createCipheriv, createDecipheriv, createHash, randomBytes } from "node:crypto";
import { Failure } from "./failure.ts";

const IV_BYTES = 12;
const TAG_BYTES = 16;

export function randomToken(bytes = 32): string {
  return randomBytes(bytes).toString("base64url");
}

export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** AES-256-GCM under named keys. The first key seals; all of them open. */
export class Keyring {
  readonly #keys = new Map<string, Buffer>();
  readonly #currentId: string;

  /** `keys` is `<id>:<base64 of 32 bytes>`, comma-separated. */
  constructor(keys: string) {
    for (const entry of keys.split(",")) {
      const [, id, encoded] = /^\s*(\w+):([\w+/-]{43})=?\s*$/.exec(entry) ?? [];
      if (!id || !encoded || this.#keys.has(id)) {
        throw new Failure(
          "unavailable",
          "The secret ENCRYPTION_KEYS is missing or malformed.",
          "Set it to <id>:<base64 of 32 random bytes>. Separate several keys by commas, each with its own id.",
        );
      }
      this.#keys.set(id, Buffer.from(encoded, "base64"));
    }
    this.#currentId = [...this.#keys.keys()][0] ?? "";
  }

  /** `owner` is authenticated with the text, so a sealed value opens for nobody else. */
  seal(text: string, owner: string): string {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv("aes-256-gcm", this.#key(this.#currentId), iv).setAAD(Buffer.from(owner));
    const sealed = Buffer.concat([iv, cipher.update(text, "utf8"), cipher.final(), cipher.getAuthTag()]);
    return `${this.#currentId}.${sealed.toString("base64url")}`;
  }

  open(sealed: string, owner: string): string {
    const [id = "", encoded = ""] = sealed.split(".");
    const bytes = Buffer.from(encoded, "base64url");
    try {
      const iv = bytes.subarray(0, IV_BYTES);
      const decipher = createDecipheriv("aes-256-gcm", this.#key(id), iv, { authTagLength: TAG_BYTES });
      decipher.setAAD(Buffer.from(owner)).setAuthTag(bytes.subarray(-TAG_BYTES));
      return Buffer.concat([decipher.update(bytes.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()]).toString();
    } catch {
      throw lostKey(id);
    }
  }

  reseal(sealed: string, owner: string): string {
    return this.seal(this.open(sealed, owner), owner);
  }

  #key(id: string): Buffer {
    const key = this.#keys.get(id);
    if (!key) throw lostKey(id);
    return key;
  }
}

function lostKey(id: string): Failure {
  return new Failure(
    "unavailable",
    `Stored data does not open with the encryption key "${id}".`,
    "The operator must put the original key with that id back into ENCRYPTION_KEYS.",
  );
}
