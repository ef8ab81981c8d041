import { DAY_MS } from "../clock.ts";
import { Failure } from "../failure.ts";
import { deleteUnder } from "../store/bucket.ts";

/** A file is its parts, one after another. Each is an R2 object, so a file can grow page by page. */
export type Content = { name: string; size: number; parts: string[] };

/** `maxBytes` is set for an upload, and `content` once the file is whole. */
export type StoredFile = { id: string; uid: number; maxBytes: number | null; content?: Content };

type Listed = { id: string; name: string; size: number; expires_at: number };
type Row = { id: string; uid: number; max_bytes: number | null; name: string; size: number; parts: string | null };

/** A team's files. They are the one place where record data is in R2, and each is deleted after 24 hours. */
export class Files {
  readonly #sql: SqlStorage;
  readonly #prefix: string;
  readonly #onAdded: () => void;
  readonly bucket: R2Bucket;

  constructor(sql: SqlStorage, bucket: R2Bucket, prefix: string, onAdded: () => void) {
    this.#sql = sql;
    this.bucket = bucket;
    this.#prefix = prefix;
    this.#onAdded = onAdded;
  }

  folderOf(id: string): string {
    return `${this.#prefix}${id}/`;
  }

  /** Comes before anything is put into the folder, or the sweep would not find it. */
  reserve(id: string, uid: number, maxBytes: number | null = null): void {
    const query = "INSERT OR IGNORE INTO files (id, uid, max_bytes, expires_at) VALUES (?, ?, ?, ?)";
    if (this.#sql.exec(query, id, uid, maxBytes, Date.now() + DAY_MS).rowsWritten > 0) this.#onAdded();
  }

  /** A file never changes once it is whole: of any number of callers, exactly one gets `true`. */
  complete(id: string, { name, size, parts }: Content): boolean {
    const query = "UPDATE files SET name = ?, size = ?, parts = ? WHERE id = ? AND parts IS NULL";
    return this.#sql.exec(query, safeName(name), size, JSON.stringify(parts), id).rowsWritten > 0;
  }

  /** Nothing when it has expired, or is someone else's. */
  get(id: string, uid: number): StoredFile | undefined {
    const query = "SELECT * FROM files WHERE id = ? AND uid = ? AND expires_at > ?";
    const [row] = this.#sql.exec<Row>(query, id, uid, Date.now()).toArray();
    if (!row) return undefined;
    const content = row.parts ? { name: row.name, size: row.size, parts: JSON.parse(row.parts) } : undefined;
    return { id, uid, maxBytes: row.max_bytes, content };
  }

  /** A user's whole files, newest first. */
  of(uid: number): Listed[] {
    const query = `SELECT id, name, size, expires_at FROM files
      WHERE uid = ? AND parts IS NOT NULL AND expires_at > ? ORDER BY expires_at DESC LIMIT 100`;
    return this.#sql.exec<Listed>(query, uid, Date.now()).toArray();
  }

  get nextExpiry(): number | undefined {
    return this.#sql.exec<{ at: number | null }>("SELECT min(expires_at) AS at FROM files").one().at ?? undefined;
  }

  async sweep(): Promise<void> {
    for (const { id } of this.#sql.exec<Row>("SELECT id FROM files WHERE expires_at <= ?", Date.now()).toArray()) {
      await deleteUnder(this.bucket, this.folderOf(id));
      this.#sql.exec("DELETE FROM files WHERE id = ?", id);
    }
  }
}

export function requireFitting(size: number, maxBytes: number): void {
  if (size <= maxBytes) return;
  throw new Failure("too_large", `The file is over the limit of ${maxBytes / 2 ** 20} MB.`, "Use a smaller one.");
}

/** Keeps the end, where the extension is. */
function safeName(name: string): string {
  const plain = name.replace(/[\p{Cc}\p{Cf}/\\:*?"<>|]+/gu, "_").trim();
  return plain.slice(-150).toWellFormed() || "file";
}
