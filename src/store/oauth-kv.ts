type Row = { key: string; value: string; metadata: string | null };

const LIVE = "(expires_at IS NULL OR expires_at > ?)";

/** The part of Workers KV that the OAuth provider uses, on the object's SQLite, where a redemption is atomic. */
export class OAuthKv {
  readonly #sql: SqlStorage;
  readonly #onDelete: (key: string, cause: "deleted" | "expired") => void;

  constructor(sql: SqlStorage, onDelete: (key: string, cause: "deleted" | "expired") => void) {
    this.#sql = sql;
    this.#onDelete = onDelete;
  }

  async get(key: string, options?: "json" | "text" | { type?: string }): Promise<unknown> {
    const [row] = this.#sql.exec<Row>(`SELECT value FROM oauth WHERE key = ? AND ${LIVE}`, key, Date.now()).toArray();
    if (!row) return null;
    return (typeof options === "string" ? options : options?.type) === "json" ? JSON.parse(row.value) : row.value;
  }

  async put(key: string, value: string, options: KVNamespacePutOptions = {}): Promise<void> {
    const { expiration, expirationTtl, metadata } = options;
    const expiresAt = expirationTtl ? Date.now() + expirationTtl * 1000 : expiration ? expiration * 1000 : null;
    this.#sql.exec("REPLACE INTO oauth VALUES (?, ?, ?, ?)", key, value, JSON.stringify(metadata) ?? null, expiresAt);
  }

  async delete(key: string): Promise<void> {
    this.#sql.exec("DELETE FROM oauth WHERE key = ?", key);
    this.#onDelete(key, "deleted");
  }

  async list({ prefix, limit = 1000, cursor }: KVNamespaceListOptions = {}) {
    const query = `SELECT key, metadata FROM oauth WHERE key >= ? AND key > ? AND key < ? AND ${LIVE} ORDER BY key LIMIT ?`;
    const from = prefix ?? "";
    const rows = this.#sql.exec<Row>(query, from, cursor ?? "", `${from}\u{10FFFF}`, Date.now(), limit + 1).toArray();
    const keys = rows
      .slice(0, limit)
      .map(({ key, metadata }) => ({ name: key, metadata: JSON.parse(metadata ?? "null") }));
    return rows.length > limit
      ? { keys, list_complete: false, cursor: keys.at(-1)?.name }
      : { keys, list_complete: true };
  }

  sweep(): void {
    const expired = this.#sql.exec<Row>("DELETE FROM oauth WHERE expires_at <= ? RETURNING key", Date.now()).toArray();
    for (const { key } of expired) this.#onDelete(key, "expired");
  }
}
