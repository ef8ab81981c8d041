import { createHmac } from "node:crypto";
import { Queue } from "../queue.ts";
import type { AuditEntry, AuditEvent } from "./entry.ts";
import { countNewCalls } from "./usage.ts";

const COPY_BATCH = 250;
/** One statement's parameters may take 2 MB, and an import's entry lists many ids. */
const COPY_CHARACTERS = 500_000;
const VERIFY_PAGE = 2500;
/** D1 runs one query at a time for all tenants, and is reset by one that takes too long. */
const DELETE_BATCH = 5000;
/** One invocation may make 1,000 queries and use 30 s of CPU. */
const PAGES_AT_ONCE = 100;

export type Link = { seq: number; hash: string };
export type Row = Link & { entry: string };

/** With `next`, it has only got that far, and goes on when asked again from there. */
export type Verification = { ok: boolean; entries: number; broken?: { seq: number; problem: string }; next?: Link };

/** Verifies an audit of any length, in as many calls to the tenant's object as that takes. */
export async function verifyWhole(verify: (from?: Link) => Promise<Verification>): Promise<Verification> {
  let result = await verify();
  while (result.next) result = await verify(result.next);
  return result;
}

const START: Link = { seq: 0, hash: "" };

/**
 * A tenant's audit. Each entry's keyed hash covers the one before. The object keeps the key, the head and the
 * point of the last purge, so whoever can edit D1 cannot hide it.
 */
export class AuditChain {
  readonly #storage: DurableObjectStorage;
  readonly #db: D1Database;
  readonly #slug: string;
  readonly #key: () => string;
  readonly #turns = new Queue();
  #head: Link;
  #hasMoreToPurge = false;

  constructor(storage: DurableObjectStorage, db: D1Database, slug: string, key: () => string) {
    this.#storage = storage;
    this.#db = db;
    this.#slug = slug;
    this.#key = key;
    const [last] = storage.sql.exec<Link>("SELECT seq, hash FROM audit_outbox ORDER BY seq DESC LIMIT 1").toArray();
    this.#head = last ?? this.#copied;
  }

  get hasMoreToPurge(): boolean {
    return this.#hasMoreToPurge;
  }

  /** The number of the last entry in D1. */
  get copiedUpTo(): number {
    return this.#copied.seq;
  }

  get #copied(): Link {
    return this.#storage.kv.get<Link>("audit/copied") ?? START;
  }

  get #purged(): Link {
    return this.#storage.kv.get<Link>("audit/purged") ?? START;
  }

  /** Synchronous, so entries cannot interleave, and durable before any answer leaves the object. */
  append(event: AuditEvent): void {
    const seq = this.#head.seq + 1;
    const entry = JSON.stringify({ seq, time: new Date().toISOString(), ...event } satisfies AuditEntry);
    const hash = this.#hash(this.#head.hash, entry);
    this.#storage.sql.exec("INSERT INTO audit_outbox VALUES (?, ?, ?)", seq, entry, hash);
    this.#head = { seq, hash };
  }

  /** Copies to D1 what is there now. A crash between the two steps repeats a batch, which D1 ignores. */
  copy(): Promise<void> {
    const { seq: target } = this.#head;
    return this.#turns.alone(async () => {
      for (;;) {
        const query = `SELECT * FROM audit_outbox WHERE seq <= ? ORDER BY seq LIMIT ${COPY_BATCH}`;
        const rows: Row[] = [];
        let size = 0;
        for (const row of this.#storage.sql.exec<Row>(query, target).toArray()) {
          size += row.entry.length;
          if (rows.length === 0 || size <= COPY_CHARACTERS) rows.push(row);
        }
        const last = rows.at(-1);
        if (!last) return;
        const json = JSON.stringify(rows);
        const insert = this.#db.prepare(
          `INSERT INTO audit SELECT ?, value ->> 'seq', value ->> 'entry', value ->> 'hash' FROM json_each(?)
           WHERE true ON CONFLICT DO NOTHING`,
        );
        // One transaction, so an entry that is copied twice is counted once.
        await this.#db.batch([countNewCalls(this.#db, this.#slug, json), insert.bind(this.#slug, json)]);
        this.#storage.kv.put("audit/copied", { seq: last.seq, hash: last.hash });
        this.#storage.sql.exec("DELETE FROM audit_outbox WHERE seq <= ?", last.seq);
      }
    });
  }

  async verify(from = START): Promise<Verification> {
    await this.copy();
    return this.#turns.alone(async () => {
      await this.#finishPurge();
      const query = "SELECT min(seq) AS seq FROM audit WHERE tenant = ? AND seq <= ?";
      const added = await this.#db.prepare(query).bind(this.#slug, this.#purged.seq).first<number | null>("seq");
      if (added !== null) return { ok: false, entries: 0, broken: { seq: added, problem: "added before the start" } };
      const { reached, problem, isCut } = await this.#walk(
        from.seq > this.#purged.seq ? from : this.#purged,
        () => true,
      );
      const entries = reached.seq - this.#purged.seq;
      if (isCut) return { ok: false, entries, next: reached };
      return problem ? { ok: false, entries, broken: { seq: reached.seq + 1, problem } } : { ok: true, entries };
    });
  }

  /** Only what still verifies is purged, so a purge never destroys the evidence of tampering. */
  purge(before: Date): Promise<void> {
    const cutoff = before.toISOString();
    return this.#turns.alone(async () => {
      const isOld = (entry: string) => (JSON.parse(entry) as AuditEntry).time < cutoff;
      const { reached, isCut = false } = await this.#walk(this.#purged, isOld);
      this.#hasMoreToPurge = isCut;
      if (!this.#storage.kv.get("audit/purging")) this.#storage.kv.put("audit/purging", { after: this.#purged.seq });
      this.#storage.kv.put("audit/purged", reached);
      await this.#finishPurge();
    });
  }

  /** A crash can come between moving the start and deleting what lies before it. */
  async #finishPurge(): Promise<void> {
    const purging = this.#storage.kv.get<{ after: number }>("audit/purging");
    if (!purging) return;
    await this.#delete(purging.after, this.#purged.seq);
    this.#storage.kv.delete("audit/purging");
  }

  async #delete(after: number, upTo: number): Promise<void> {
    const query = this.#db.prepare(
      `DELETE FROM audit WHERE tenant = ?1 AND seq IN
       (SELECT seq FROM audit WHERE tenant = ?1 AND seq > ?2 AND seq <= ?3 LIMIT ${DELETE_BATCH})`,
    );
    for (let deleted = DELETE_BATCH; deleted === DELETE_BATCH; ) {
      deleted = (await query.bind(this.#slug, after, upTo).run()).meta.changes;
    }
  }

  erase(): Promise<void> {
    return this.#turns.alone(async () => {
      this.#storage.sql.exec("DELETE FROM audit_outbox");
      await this.#delete(0, this.#head.seq);
      const statements = ["audit", "usage"].map((table) => this.#db.prepare(`DELETE FROM ${table} WHERE tenant = ?`));
      await this.#db.batch(statements.map((statement) => statement.bind(this.#slug)));
    });
  }

  async #walk(
    from: Link,
    goOn: (entry: string) => boolean,
  ): Promise<{ reached: Link; problem?: string; isCut?: boolean }> {
    const end = this.#copied;
    let reached = from;
    for (let more = true, pages = 0; more; pages++) {
      if (pages === PAGES_AT_ONCE) return { reached, isCut: true };
      const query = this.#db.prepare(
        `SELECT * FROM audit WHERE tenant = ? AND seq > ? ORDER BY seq LIMIT ${VERIFY_PAGE}`,
      );
      const { results } = await query.bind(this.#slug, reached.seq).all<Row>();
      for (const { seq, entry, hash } of results) {
        if (seq !== reached.seq + 1) return { reached, problem: "missing" };
        if (hash !== this.#hash(reached.hash, String(entry))) return { reached, problem: "changed or out of order" };
        if (!goOn(entry)) return { reached };
        reached = { seq, hash };
      }
      more = results.length === VERIFY_PAGE;
    }
    return { reached, problem: reached.seq < end.seq ? "missing" : undefined };
  }

  #hash(previous: string, entry: string): string {
    return createHmac("sha256", this.#key()).update(`${previous}\n${entry}`).digest("hex");
  }
}
