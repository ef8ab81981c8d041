import { DAY_MS } from "../clock.ts";
import type { JsonObject } from "../json.ts";
import { randomToken } from "../secrets.ts";
import type { Grant } from "./grants.ts";

export const APPROVAL_MS = DAY_MS;
export const REPEAT_MS = 10 * 60_000;
const KEPT_MS = 30 * DAY_MS;
const LISTED = 20;

/** `running` is the durable intent: a row that is still running when the object starts was cut off by a crash. */
export type ChangeStatus =
  "pending" | "running" | "done" | "partial" | "unknown" | "failed" | "rejected" | "stopped" | "expired";

export type Change = {
  id: string;
  status: ChangeStatus;
  uid: number;
  login: string;
  grant_id: string;
  client: string;
  tool: string;
  model: string;
  /** JSON. */
  ids: string;
  summary: string;
  fingerprint: string | null;
  created_at: number;
  updated_at: number;
  decided_by: string | null;
  /** JSON: the result, or `{error}`. */
  outcome: string | null;
};

export type NewChange = {
  status: "pending" | "running";
  grant: Grant;
  tool: string;
  model: string;
  ids: number[];
  summary: string;
  fingerprint: string | null;
};

/** Outcomes after which the same request may simply be made again. */
const LEFT_NO_TRACE: ChangeStatus[] = ["failed", "rejected", "stopped", "expired"];

/** Every change that was sent or held: its intent, its approval and its outcome. */
export class Changes {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  static newId(): string {
    return `c${randomToken(12)}`;
  }

  add(id: string, { status, grant, tool, model, ids, summary, fingerprint }: NewChange): Change {
    const who = [grant.uid, grant.login, grant.id, grant.client];
    const what = [
      tool,
      model,
      JSON.stringify(ids),
      summary.slice(0, 500).toWellFormed(),
      fingerprint,
      Date.now(),
      Date.now(),
    ];
    const query = "INSERT INTO changes VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,NULL,NULL) RETURNING *";
    return this.#sql.exec<Change>(query, id, status, ...who, ...what).one();
  }

  get(id: string): Change | undefined {
    return this.#select("id = ?", id)[0];
  }

  recent(uid: number): Change[] {
    return this.#select(`uid = ? ORDER BY created_at DESC LIMIT ${LISTED}`, uid);
  }

  open(status: "pending" | "running"): Change[] {
    return this.#select("status IN ('pending', 'running') AND status = ?", status).filter(
      (change) => change.status === status,
    );
  }

  /** The change that answers a repeat of this request. An approval does so for as long as it waits. */
  repeatedBy(fingerprint: string): Change | undefined {
    return this.#select("fingerprint = ? ORDER BY created_at DESC", fingerprint).find(
      ({ status, updated_at }) => status === "pending" || (status !== "expired" && updated_at > Date.now() - REPEAT_MS),
    );
  }

  /** Takes an approval out of `pending`. Of any number of callers, exactly one gets `true`. */
  decide(id: string, status: ChangeStatus, login: string): boolean {
    const query =
      "UPDATE changes SET status = ?, decided_by = ?, updated_at = ? WHERE id = ? AND status = 'pending' AND created_at > ?";
    return this.#sql.exec(query, status, login, Date.now(), id, Date.now() - APPROVAL_MS).rowsWritten > 0;
  }

  /** What anyone has done to its records through the gateway since, and has not taken back. */
  after({ id, model, ids, updated_at }: Change): Change[] {
    return this.#select(
      `fingerprint IS NOT NULL AND id != ? AND model = ? AND updated_at >= ? AND status IN ('done', 'partial', 'unknown')
       AND EXISTS (SELECT 1 FROM json_each(ids) WHERE value IN (SELECT value FROM json_each(?)))`,
      id,
      model,
      updated_at,
      ids,
    );
  }

  settle(change: Change, status: ChangeStatus, outcome: JsonObject, ids: number[] = JSON.parse(change.ids)): void {
    const leftNoTrace = LEFT_NO_TRACE.includes(status);
    const query =
      "UPDATE changes SET status = ?, outcome = ?, ids = ?, updated_at = ?, fingerprint = iif(?, NULL, fingerprint) WHERE id = ?";
    this.#sql.exec(
      query,
      status,
      JSON.stringify(outcome),
      JSON.stringify(ids),
      Date.now(),
      Number(leftNoTrace),
      change.id,
    );
  }

  /** For a change that has been undone, or whose request has gone on in another change. */
  stopRepeating(id: string): void {
    this.#sql.exec("UPDATE changes SET fingerprint = NULL WHERE id = ?", id);
  }

  /** For deleted records: once all those of an earlier request are gone, asking for them again is a new wish. */
  stopRepeatingWithin(model: string, ids: number[]): void {
    this.#sql.exec(
      `UPDATE changes SET fingerprint = NULL
       WHERE fingerprint IS NOT NULL AND model = ? AND updated_at > ? AND status = 'done' AND ids != '[]'
         AND NOT EXISTS (SELECT 1 FROM json_each(ids) WHERE value NOT IN (SELECT value FROM json_each(?)))`,
      model,
      Date.now() - REPEAT_MS,
      JSON.stringify(ids),
    );
  }

  sweep(): void {
    const expire =
      "UPDATE changes SET status = 'expired', fingerprint = NULL WHERE status = 'pending' AND created_at <= ?";
    this.#sql.exec(expire, Date.now() - APPROVAL_MS);
    this.#sql.exec("DELETE FROM changes WHERE updated_at <= ?", Date.now() - KEPT_MS);
  }

  #select(where: string, ...bindings: (string | number)[]): Change[] {
    const rows = this.#sql.exec<Change>(`SELECT * FROM changes WHERE ${where}`, ...bindings).toArray();
    const hasExpired = ({ status, created_at }: Change) =>
      status === "pending" && created_at <= Date.now() - APPROVAL_MS;
    return rows.map((change) => (hasExpired(change) ? { ...change, status: "expired" } : change));
  }
}
