import { Failure } from "../failure.ts";
import { ExpiringTable } from "./expiring.ts";

/** What cannot be asked of Odoo again, such as the keys of imports. Unlike the cache, it loses nothing before its time. */
export class Lasting {
  readonly #table: ExpiringTable;

  constructor(sql: SqlStorage) {
    this.#table = new ExpiringTable(sql, "lasting");
  }

  get<T>(key: string): T | undefined {
    const entry = this.#table.get(key);
    return entry && JSON.parse(entry.text);
  }

  set(key: string, value: unknown, lifetimeMs: number): void {
    if (this.#table.put(key, { text: JSON.stringify(value), expiresAt: Date.now() + lifetimeMs })) return;
    throw new Failure("too_large", "This is over the 1.8 MB that the gateway can keep.", "Send less.");
  }

  delete(key: string): void {
    this.#table.delete(key);
  }

  sweep(): void {
    this.#table.sweep();
  }
}
