import { Buffer } from "node:buffer";
import { MAX_TEXT_BYTES } from "./row.ts";

export type Entry = { text: string; expiresAt: number };

/** A table of JSON texts by key, each with an expiry. */
export class ExpiringTable {
  readonly #sql: SqlStorage;
  readonly #name: string;

  constructor(sql: SqlStorage, name: "memory" | "lasting") {
    this.#sql = sql;
    this.#name = name;
  }

  get(key: string): Entry | undefined {
    const query = `SELECT value AS text, expires_at AS expiresAt FROM ${this.#name} WHERE key = ? AND expires_at > ?`;
    return this.#sql.exec<Entry>(query, key, Date.now()).toArray()[0];
  }

  /** False for a text that is too large for a row, which changes nothing. */
  put(key: string, { text, expiresAt }: Entry): boolean {
    if (Buffer.byteLength(text) > MAX_TEXT_BYTES) return false;
    this.#sql.exec(`REPLACE INTO ${this.#name} VALUES (?, ?, ?)`, key, text, expiresAt);
    return true;
  }

  delete(key: string): void {
    this.#sql.exec(`DELETE FROM ${this.#name} WHERE key = ?`, key);
  }

  deleteUnder(prefix: string): void {
    this.#sql.exec(`DELETE FROM ${this.#name} WHERE substr(key, 1, ?) = ?`, prefix.length, prefix);
  }

  sweep(): void {
    this.#sql.exec(`DELETE FROM ${this.#name} WHERE expires_at <= ?`, Date.now());
  }
}
