import { LRUCache } from "lru-cache";
import type { Memory } from "../odoo/site.ts";
import { type Entry, ExpiringTable } from "./expiring.ts";

const MAX_HELD_CHARACTERS = 8_000_000;
/** What holding a value costs beyond its text, so that many small ones count too. */
const OVERHEAD_CHARACTERS = 200;
const ABSENT: Entry = { text: "null", expiresAt: 0 };

type Held = { value: unknown; expiresAt: number };

/** One for the isolate, whose 128 MB any number of objects share. */
const held = new LRUCache<string, Held>({ maxSize: MAX_HELD_CHARACTERS });
let instances = 0;

/** The cache of what Odoo has said. An idle object loses its memory within seconds, so it is in SQLite too. */
export class StoredMemory implements Memory {
  readonly #table: ExpiringTable;
  /** Not the tenant's id: its object may have run elsewhere since this isolate last held values for it. */
  readonly #scope = `${++instances}/`;

  constructor(sql: SqlStorage) {
    this.#table = new ExpiringTable(sql, "memory");
  }

  get<T>(key: string): T | undefined {
    const { value, expiresAt } = held.get(this.#scope + key) ?? this.#load(key);
    return expiresAt > Date.now() ? (value as T) : undefined;
  }

  set(key: string, value: unknown, lifetimeMs: number): void {
    const entry = { text: JSON.stringify(value), expiresAt: Date.now() + lifetimeMs };
    this.#hold(key, value, entry);
    if (!this.#table.put(key, entry)) this.#table.delete(key);
  }

  forget(prefix: string): void {
    for (const key of [...held.keys()]) if (key.startsWith(this.#scope + prefix)) held.delete(key);
    this.#table.deleteUnder(prefix);
  }

  sweep(): void {
    this.#table.sweep();
  }

  #load(key: string): Held {
    // An absence is held too, to spare the next call the query.
    const entry = this.#table.get(key) ?? ABSENT;
    return this.#hold(key, JSON.parse(entry.text), entry);
  }

  #hold(key: string, value: unknown, { text, expiresAt }: Entry): Held {
    const own = { value, expiresAt };
    held.set(this.#scope + key, own, { size: key.length + text.length + OVERHEAD_CHARACTERS });
    return own;
  }
}
