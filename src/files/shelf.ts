import { Failure } from "../failure.ts";
import { randomToken } from "../secrets.ts";
import { type Content, type Files, requireFitting } from "./files.ts";
import { piecesOf } from "./pieces.ts";

/** R2 copies what it is given, so a large file goes in parts. */
const PART_BYTES = 2 * 2 ** 20;

/** One user's files, as a tool sees them. */
export class Shelf {
  readonly #files: Files;
  readonly #uid: number;
  readonly urlOf: (id: string) => string;

  constructor(files: Files, uid: number, urlOf: (id: string) => string) {
    this.#files = files;
    this.#uid = uid;
    this.urlOf = urlOf;
  }

  expect(maxBytes: number) {
    const file = newId();
    this.#files.reserve(file, this.#uid, maxBytes);
    return {
      upload_url: this.urlOf(file),
      file,
      next: "Give the user this link, or PUT the file there with your bearer token. Then call again with file.",
    };
  }

  /** A file that was uploaded, or that the gateway made, by its id or its link. */
  async read(reference: string, maxBytes: number): Promise<{ name: string; bytes: Uint8Array }> {
    const id = reference.split("/").at(-1) ?? "";
    const file = this.#files.get(id, this.#uid);
    if (!file) throw gone();
    if (!file.content) throw new Failure("invalid", "That file is not there yet.", `Upload it at ${this.urlOf(id)}`);
    const { name, size, parts } = file.content;
    requireFitting(size, maxBytes);
    const [only, second] = parts;
    if (only && !second) return { name, bytes: await this.getPart(id, only) };
    const bytes = new Uint8Array(size);
    let offset = 0;
    for (const part of parts) {
      const piece = await this.getPart(id, part);
      bytes.set(piece, offset);
      offset += piece.length;
    }
    return { name, bytes };
  }

  /** Stores a whole file, and gives its link. */
  async keep(name: string, content: Uint8Array | AsyncIterable<Uint8Array>, id = newId()): Promise<string> {
    const parts: string[] = [];
    let [size, stored] = [0, 0];
    const waiting: Uint8Array[] = [];
    const store = async () => {
      const part = `kept-${parts.length}`;
      stored += await this.putPart(id, part, waiting.splice(0));
      parts.push(part);
    };
    for await (const piece of content instanceof Uint8Array ? piecesOf(content, PART_BYTES) : content) {
      waiting.push(piece);
      size += piece.length;
      if (size - stored >= PART_BYTES) await store();
    }
    if (size > stored) await store();
    return this.publish(id, { name, size, parts });
  }

  /** Gives the part's size. */
  async putPart(id: string, part: string, chunks: ArrayBufferView[]): Promise<number> {
    this.#files.reserve(id, this.#uid);
    const blob = new Blob(chunks);
    await this.#files.bucket.put(this.#files.folderOf(id) + part, blob);
    return blob.size;
  }

  async getPart(id: string, part: string, range?: { offset: number; length: number }): Promise<Uint8Array> {
    const object =
      this.#files.get(id, this.#uid) && (await this.#files.bucket.get(this.#files.folderOf(id) + part, { range }));
    if (!object) throw gone();
    return object.bytes();
  }

  publish(id: string, content: Content): string {
    this.#files.complete(id, content);
    return this.urlOf(id);
  }
}

function newId(): string {
  return `f${randomToken(12)}`;
}

function gone(): Failure {
  const fix = "Files are kept for 24 hours. Call again without file for a new link to upload to.";
  return new Failure("invalid", "This user has no file with that id.", fix);
}
