import type { Memory } from "../odoo/site.ts";

const MAX_HELD_CHARACTERS = 4_000_000;
/** A row holds 2 MB, and a character can take three bytes. */
const MAX_STORED_CHARACTERS = 600_000;

type Held = { value: unknown; expiresAt: number; size: number };

/** Values that expire, mostly facts and schemas. An idle object loses its memory within seconds, so they live in SQLite. */
export class StoredMemory implements Memory {
  readonly #sql: SqlStorage;
  readonly #held = new Map<string, Held>();
  #size = 0;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  get<T>(key: string): T | undefined {
    const held = this.#held.get(key) ?? this.#load(key);
    return held && held.expiresAt > Date.now() ? (held.value as T) : undefined;
  }

  set(key: string, value: unknown, lifetimeMs: number): void {
    const text = JSON.stringify(value);
    const expiresAt = Date.now() + lifetimeMs;
    this.#hold(key, { value, expiresAt, size: text.length });
    if (text.length > MAX_STORED_CHARACTERS) this.#sql.exec("DELETE FROM memory WHERE key = ?", key);
    else this.#sql.exec("REPLACE INTO memory VALUES (?, ?, ?)", key, text, expiresAt);
  }

  forget(prefix: string): void {
    for (const key of this.#held.keys()) if (key.startsWith(prefix)) this.#drop(key);
    this.#sql.exec("DELETE FROM memory WHERE substr(key, 1, ?) = ?", prefix.length, prefix);
  }

  sweep(): void {
    this.#sql.exec("DELETE FROM memory WHERE expires_at <= ?", Date.now());
  }

  #load(key: string): Held {
    const query = "SELECT * FROM memory WHERE key = ?";
    const [row] = this.#sql.exec<{ value: string; expires_at: number }>(query, key).toArray();
    // An absence is held too, to spare the next call the query.
    const text = row?.value ?? "null";
    return this.#hold(key, {
      value: JSON.parse(text),
      expiresAt: row?.expires_at ?? 0,
      size: key.length + text.length,
    });
  }

  #hold(key: string, held: Held): Held {
    this.#drop(key);
    for (const oldest of this.#held.keys()) {
      if (this.#size + held.size <= MAX_HELD_CHARACTERS) break;
      this.#drop(oldest);
    }
    this.#held.set(key, held);
    this.#size += held.size;
    return held;
  }

  #drop(key: string): void {
    this.#size -= this.#held.get(key)?.size ?? 0;
    this.#held.delete(key);
  }
}
