import { DAY_MS } from "../clock.ts";
import { GATEWAY_VERSION } from "../gateway-version.ts";
import { parseJson } from "../json.ts";
import { deleteUnder } from "../store/bucket.ts";

const KEPT_MS = 30 * DAY_MS;
const MAX_WAITING = 500;
const REPORTED_BATCHES = 20;
/** Larger than any time, so that names sort newest first. */
const END_OF_TIME = 10 ** 14;

const TRANSPORT = /^(json2|jsonrpc|xmlrpc)$/;
/** The only keys that are kept, and the only values that each may have. */
const ALLOWED = new Map([
  ["event", /^(start|connect|transport_switch|crash)$/],
  ["version", /^(saas~)?\d+\.\d+$/],
  ["edition", /^(community|enterprise)$/],
  ["deployment", /^(online|odoo\.com|self-hosted)$/],
  ["from", TRANSPORT],
  ["to", TRANSPORT],
  ["cause", /^(internal_error|restart_during_write)$/],
  ["tool", /^(odoo_[a-z_]{1,30}|search|fetch)$/],
]);

export function allowed(event: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(event).filter(([key, value]) => typeof value === "string" && ALLOWED.get(key)?.test(value)),
  );
}

/** Metadata about how a tenant's connection behaves, batched to R2. */
export class Diagnostics {
  readonly #sql: SqlStorage;
  readonly #bucket: R2Bucket;
  readonly #prefix: string;

  constructor(sql: SqlStorage, bucket: R2Bucket, prefix: string) {
    this.#sql = sql;
    this.#bucket = bucket;
    this.#prefix = prefix;
  }

  record(event: Record<string, unknown>): void {
    try {
      const text = JSON.stringify({ time: new Date().toISOString(), gateway: GATEWAY_VERSION, ...allowed(event) });
      this.#sql.exec("INSERT INTO diagnostics_outbox (event) VALUES (?)", text);
      this.#sql.exec("DELETE FROM diagnostics_outbox WHERE id <= last_insert_rowid() - ?", MAX_WAITING);
    } catch {
      // Diagnostics are not worth failing a call for.
    }
  }

  get hasWaiting(): boolean {
    return this.#sql.exec("SELECT 1 FROM diagnostics_outbox LIMIT 1").toArray().length > 0;
  }

  async flush(): Promise<void> {
    const rows = this.#sql
      .exec<{ id: number; event: string }>("SELECT * FROM diagnostics_outbox ORDER BY id")
      .toArray();
    const [first] = rows;
    if (!first) return;
    // Named after its first event, so that a batch which is sent again replaces itself.
    const name = `${this.#prefix}${END_OF_TIME - Date.parse(JSON.parse(first.event).time)}-${first.id}.json`;
    await this.#bucket.put(name, `[${rows.map(({ event }) => event).join(",")}]`);
    this.#sql.exec("DELETE FROM diagnostics_outbox WHERE id <= ?", rows.at(-1)?.id);
  }

  /** Newest first. */
  async recent(): Promise<unknown[]> {
    await this.flush();
    const { objects } = await this.#bucket.list({ prefix: this.#prefix, limit: REPORTED_BATCHES });
    const batches = await Promise.all(objects.map(async ({ key }) => (await this.#bucket.get(key))?.text()));
    return batches.flatMap((text) => [parseJson(text ?? "") ?? []].flat().reverse()).slice(0, MAX_WAITING);
  }

  sweep(): Promise<void> {
    return deleteUnder(this.#bucket, this.#prefix, Date.now() - KEPT_MS);
  }
}
