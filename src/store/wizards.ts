import { randomToken } from "../secrets.ts";
import { APPROVAL_MS } from "./changes.ts";

/** Dialogs that wait for answers. The context that Odoo gave with one stays here, out of the caller's reach. */
export class Wizards<State> {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  keep(uid: number, state: State): string {
    const id = `w${randomToken(9)}`;
    // An approval of the answer may come a day after it.
    this.#sql.exec(
      "INSERT INTO wizards VALUES (?, ?, ?, NULL, ?)",
      id,
      uid,
      JSON.stringify(state),
      Date.now() + 2 * APPROVAL_MS,
    );
    return id;
  }

  /** Nothing once its button has been pressed, unless Odoo refused that press. */
  find(uid: number, id: string): State | undefined {
    const query = `SELECT state FROM wizards WHERE id = ? AND uid = ? AND expires_at > ?
      AND (answered_by IS NULL OR answered_by IN (SELECT id FROM changes WHERE id = answered_by AND status = 'failed'))`;
    const [row] = this.#sql.exec<{ state: string }>(query, id, uid, Date.now()).toArray();
    return row && JSON.parse(row.state);
  }

  markAnswered(id: string, changeId: string): void {
    this.#sql.exec("UPDATE wizards SET answered_by = ? WHERE id = ?", changeId, id);
  }

  sweep(): void {
    this.#sql.exec("DELETE FROM wizards WHERE expires_at <= ?", Date.now());
  }
}
