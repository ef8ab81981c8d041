import { Keyring, randomToken } from "../secrets.ts";
import { APPROVAL_MS } from "./changes.ts";
import { MAX_TEXT_CHARACTERS } from "./row.ts";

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
    const key = text.length > MAX_TEXT_CHARACTERS ? `plan:${randomToken()}` : null;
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
    return row && this.#open(row);
  }

  async #open({ change_id: id, request, file_key }: Row): Promise<Request | undefined> {
    if (!file_key) return request ? JSON.parse(request) : undefined;
    const file = await this.#bucket.get(this.#prefix + id);
    return file ? JSON.parse(new Keyring(file_key).open(await file.text(), id)) : undefined;
  }

  get nextExpiry(): number | undefined {
    return (
      this.#sql.exec<{ at: number | null }>("SELECT min(expires_at) AS at FROM held_requests").one().at ?? undefined
    );
  }

  async sweep(onExpiry: (id: string, request: Request) => Promise<void>): Promise<void> {
    const query = "SELECT * FROM held_requests WHERE expires_at <= ?";
    for (const row of this.#sql.exec<Row>(query, Date.now()).toArray()) {
      const { change_id, file_key } = row;
      const request = await this.#open(row);
      if (request) await onExpiry(change_id, request);
      if (file_key) await this.#bucket.delete(this.#prefix + change_id);
      this.#sql.exec("DELETE FROM held_requests WHERE change_id = ?", change_id);
    }
  }
}
