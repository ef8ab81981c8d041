import { MAX_TEXT_CHARACTERS } from "./row.ts";

/** For each change, what it takes to undo it, one record a row. It goes when its change does. */
export class Journal<Reversal> {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  /** False when some record is too large to keep, in which case none is. */
  keep(changeId: string, reversals: Reversal[]): boolean {
    const texts = reversals.map((reversal) => JSON.stringify(reversal));
    if (texts.some((text) => text.length > MAX_TEXT_CHARACTERS)) return false;
    const query = "INSERT INTO journal SELECT ?1, coalesce(max(position), 0) + 1, ?2 FROM journal WHERE change_id = ?1";
    for (const text of texts) this.#sql.exec(query, changeId, text);
    return true;
  }

  of(changeId: string): Reversal[] {
    const rows = this.#sql.exec<{ reversal: string }>(
      "SELECT reversal FROM journal WHERE change_id = ? ORDER BY position",
      changeId,
    );
    return rows.toArray().map(({ reversal }) => JSON.parse(reversal));
  }
}
