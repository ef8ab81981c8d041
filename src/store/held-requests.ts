import { Keyring, randomToken } from "../secrets.ts";
import { APPROVAL_MS } from "./changes.ts";

/** A row holds 2 MB, and a character can take three bytes. */
const MAX_ROW_CHARACTERS = 500_000;

type Row = { change_id: string; request: string | null; file_key: string | null };

/** The arguments and plan of each approval. A large one goes to R2, under a key that only its row holds. */
export class HeldRequests<Request> {
  readonly #sql: SqlStorage;
  readonly #bucket: R2Bucket;
  readonly #prefix: string;

  constructor(sql: SqlStorage, bucket: R2Bucket, prefix: string) {
    this.#sql = sql;
    this.#bucket = bucket;
    this.#prefix = prefix;
  }

  async put(id: string, request: Request): Promise<void> {
    const text = JSON.stringify(request);
    const key = text.length > MAX_ROW_CHARACTERS ? `plan:${randomToken()}` : null;
    this.#sql.exec(
      "INSERT INTO held_requests VALUES (?, ?, ?, ?)",
      id,
      key ? null : text,
      key,
      Date.now() + APPROVAL_MS,
    );
    if (key) await this.#bucket.put(this.#prefix + id, new Keyring(key).seal(text, id));
  }

  async get(id: string): Promise<Request | undefined> {
    const [row] = this.#sql
      .exec<Row>("SELECT * FROM held_requests WHERE change_id = ? AND expires_at > ?", id, Date.now())
      .toArray();
    if (!row?.file_key) return row?.request ? JSON.parse(row.request) : undefined;
    const file = await this.#bucket.get(this.#prefix + id);
    return file ? JSON.parse(new Keyring(row.file_key).open(await file.text(), id)) : undefined;
  }

  get nextExpiry(): number | undefined {
    return (
      this.#sql.exec<{ at: number | null }>("SELECT min(expires_at) AS at FROM held_requests").one().at ?? undefined
    );
  }

  async sweep(before = Date.now()): Promise<void> {
    const query = "SELECT change_id, file_key FROM held_requests WHERE expires_at <= ?";
    for (const { change_id, file_key } of this.#sql.exec<Row>(query, before).toArray()) {
      if (file_key) await this.#bucket.delete(this.#prefix + change_id);
      this.#sql.exec("DELETE FROM held_requests WHERE change_id = ?", change_id);
    }
  }
}
