import { DAY_MS } from "../clock.ts";
import { Failure } from "../failure.ts";
import { digest, type Keyring, randomToken } from "../secrets.ts";

const SESSION_MS = 30 * DAY_MS;

/** One connection of one Odoo user, with the key that it was made with. */
export type Grant = {
  id: string;
  /** `browser` stands behind a sign-in on the gateway's own pages, and no client can use it. */
  kind: "oauth" | "token" | "browser";
  uid: number;
  login: string;
  client_id: string | null;
  client: string;
  readonly: number;
  /** Erased once Odoo has refused it. */
  sealed_secret: string | null;
  created_at: number;
  expires_at: number | null;
};

export type NewGrant = Pick<Grant, "kind" | "uid" | "login" | "client"> & {
  secret: string;
  readonly: boolean;
  clientId?: string;
  token?: string;
  expiresAt?: number;
};

const LIVE = "(grants.expires_at IS NULL OR grants.expires_at > ?)";
const UNUSED = "kind = 'browser' AND id NOT IN (SELECT grant_id FROM browser_sessions)";

export function endedConnection(fix = "Connect again."): Failure {
  return new Failure("auth", "The connection that asked for this has been revoked or has ended.", fix);
}

export class Grants {
  readonly #sql: SqlStorage;
  readonly #keyring: Keyring;
  readonly #slug: string;

  constructor(sql: SqlStorage, keyring: Keyring, slug: string) {
    this.#sql = sql;
    this.#keyring = keyring;
    this.#slug = slug;
  }

  add({ kind, uid, login, client, clientId, readonly, secret, token, expiresAt }: NewGrant): Grant {
    const sealed = this.#keyring.seal(secret, this.#owner(uid));
    const row = [randomToken(12), kind, uid, login, clientId ?? null, client, Number(readonly), sealed];
    const rest = [token ? digest(token) : null, Date.now(), expiresAt ?? null];
    return this.#sql
      .exec<Grant>("INSERT INTO grants VALUES (?,?,?,?,?,?,?,?,?,?,?) RETURNING *", ...row, ...rest)
      .one();
  }

  get(id: string): Grant | undefined {
    return this.#sql.exec<Grant>(`SELECT * FROM grants WHERE id = ? AND ${LIVE}`, id, Date.now()).toArray()[0];
  }

  byToken(token: string): Grant | undefined {
    const query = `SELECT * FROM grants WHERE token_hash = ? AND ${LIVE}`;
    return this.#sql.exec<Grant>(query, digest(token), Date.now()).toArray()[0];
  }

  list(): Grant[] {
    return this.#sql.exec<Grant>(`SELECT * FROM grants WHERE ${LIVE} ORDER BY created_at`, Date.now()).toArray();
  }

  remove(id: string): Grant | undefined {
    return this.#sql.exec<Grant>("DELETE FROM grants WHERE id = ? RETURNING *", id).toArray()[0];
  }

  secretOf({ sealed_secret, uid }: Grant): string | undefined {
    return sealed_secret ? this.#keyring.open(sealed_secret, this.#owner(uid)) : undefined;
  }

  /** Erases a refused key from every grant that holds it. */
  eraseSecret(uid: number, secret: string): void {
    for (const grant of this.#sql.exec<Grant>("SELECT * FROM grants WHERE uid = ?", uid).toArray()) {
      if (this.secretOf(grant) === secret)
        this.#sql.exec("UPDATE grants SET sealed_secret = NULL WHERE id = ?", grant.id);
    }
  }

  /** Of the grant's browser sessions, only that of `cookie` goes on. */
  replaceSecret({ id, uid }: Grant, secret: string, cookie: string): void {
    this.#sql.exec(
      "UPDATE grants SET sealed_secret = ? WHERE id = ?",
      this.#keyring.seal(secret, this.#owner(uid)),
      id,
    );
    this.#sql.exec("DELETE FROM browser_sessions WHERE grant_id = ? AND cookie_hash != ?", id, digest(cookie));
    this.#sql.exec("DELETE FROM handoffs WHERE grant_id = ?", id);
  }

  /** Gives the cookie of a new browser session, which ends with the grant. */
  startSession(grant: Grant): string {
    const cookie = randomToken();
    this.#sql.exec("INSERT INTO browser_sessions VALUES (?, ?, ?)", digest(cookie), grant.id, Date.now() + SESSION_MS);
    return cookie;
  }

  /** Each use extends the session. */
  bySession(cookie: string): Grant | undefined {
    const query =
      "UPDATE browser_sessions SET expires_at = ? WHERE cookie_hash = ? AND expires_at > ? RETURNING grant_id";
    const [session] = this.#sql
      .exec<{ grant_id: string }>(query, Date.now() + SESSION_MS, digest(cookie), Date.now())
      .toArray();
    return session && this.get(session.grant_id);
  }

  /** A sign-in that was only for browsers ends with its last session. */
  endSession(cookie: string): void {
    this.#sql.exec("DELETE FROM browser_sessions WHERE cookie_hash = ?", digest(cookie));
    this.#sql.exec(`DELETE FROM grants WHERE ${UNUSED}`);
  }

  reseal(): void {
    for (const { id, uid, sealed_secret } of this.#sql.exec<Grant>("SELECT * FROM grants").toArray()) {
      const sealed = sealed_secret && this.#keyring.reseal(sealed_secret, this.#owner(uid));
      this.#sql.exec("UPDATE grants SET sealed_secret = ? WHERE id = ?", sealed, id);
    }
  }

  sweep(): void {
    this.#sql.exec("DELETE FROM browser_sessions WHERE expires_at <= ?", Date.now());
    this.#sql.exec(`DELETE FROM grants WHERE expires_at <= ? OR (${UNUSED})`, Date.now());
  }

  #owner(uid: number): string {
    return `${this.#slug}/user/${uid}`;
  }
}
