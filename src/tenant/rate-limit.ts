const WINDOW_MS = 60_000;

type Window = { endsAt: number; calls: number };

/** Calls for each key, in a minute that starts with the first of them. */
export class RateLimiter {
  readonly #kv: SyncKvStorage;
  readonly #windows: Map<string, Window>;

  constructor(kv: SyncKvStorage) {
    this.#kv = kv;
    this.#windows = kv.get<Map<string, Window>>("rate_windows") ?? new Map();
  }

  /** Counts the call, or gives the seconds to wait. */
  take(key: string, limit: number): number | undefined {
    const now = Date.now();
    const current = this.#windows.get(key);
    const window = current && current.endsAt > now ? current : { endsAt: now + WINDOW_MS, calls: 0 };
    this.#windows.set(key, window);
    if (window.calls >= limit) return Math.ceil((window.endsAt - now) / 1000);
    window.calls += 1;
    return undefined;
  }

  /** Runs shortly after calls and not with each, so that a read waits for no write before it reaches Odoo. */
  save(): void {
    for (const [key, { endsAt }] of this.#windows) if (endsAt <= Date.now()) this.#windows.delete(key);
    this.#kv.put("rate_windows", this.#windows);
  }
}
