import { digest, randomToken } from "../secrets.ts";

export const HANDOFF_MINUTES = 2;

type Row = { grant_id: string };

/** Single-use codes that pass a browser's sign-in on to another device. */
export class Handoffs {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  /** Ends the grant's previous code. */
  add(grantId: string): string {
    const code = randomToken(24);
    const expiresAt = Date.now() + HANDOFF_MINUTES * 60_000;
    this.#sql.exec("REPLACE INTO handoffs VALUES (?, ?, ?)", digest(code), grantId, expiresAt);
    return code;
  }

  /** The id of the code's grant. */
  peek(code: string): string | undefined {
    return this.#one("SELECT grant_id FROM handoffs WHERE code_hash = ? AND expires_at > ?", code);
  }

  /** Of any number of callers, exactly one gets the id. */
  take(code: string): string | undefined {
    return this.#one("DELETE FROM handoffs WHERE code_hash = ? AND expires_at > ? RETURNING grant_id", code);
  }

  #one(query: string, code: string): string | undefined {
    return this.#sql.exec<Row>(query, digest(code), Date.now()).toArray()[0]?.grant_id;
  }
}
