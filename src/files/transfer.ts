import { Failure } from "../failure.ts";
import { randomToken } from "../secrets.ts";
import { type Content, requireFitting } from "./files.ts";

/** Anything else, HTML and SVG above all, is served as plain bytes. */
const TYPES = new Map([
  ["pdf", "application/pdf"],
  ["csv", "text/csv"],
  ["json", "application/json"],
  ["xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"],
]);

export function download(bucket: R2Bucket, folder: string, { name, size, parts }: Content): Response {
  // A download that is cut short then fails, and does not pass for a shorter file.
  const { readable, writable } = new FixedLengthStream(size);
  const copy = async () => {
    for (const part of parts) {
      const object = await bucket.get(folder + part);
      if (!object) return writable.abort();
      await object.body.pipeTo(writable, { preventClose: true });
    }
    await writable.close();
  };
  copy().catch(() => writable.abort().catch(() => {}));
  return new Response(readable, { headers: downloadHeaders(name) });
}

export function downloadHeaders(name: string): Record<string, string> {
  const encoded = encodeURIComponent(name).replace(/['()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  return {
    "content-type": TYPES.get(name.split(".").at(-1)?.toLowerCase() ?? "") ?? "application/octet-stream",
    // RFC 6266 §4.3.
    "content-disposition": `attachment; filename="${name.replace(/[^\w .-]/g, "_")}"; filename*=UTF-8''${encoded}`,
    "content-security-policy": "sandbox; default-src 'none'",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "private, no-store",
  };
}

/** Stores a request's body as a part that no other request can overwrite. */
export async function upload(bucket: R2Bucket, folder: string, request: Request, maxBytes: number): Promise<Content> {
  if (request.headers.get("content-type")?.startsWith("multipart/")) {
    throw new Failure("invalid", "The body is a form, not a file.", "Send the file's own bytes, as curl -T does.");
  }
  let size = Number(request.headers.get("content-length"));
  let body: ReadableStream | Blob | null = request.body;
  // Many clients read no answer until they have sent all of the body.
  if (size > maxBytes && size <= 4 * maxBytes) await request.body?.pipeTo(new WritableStream());
  requireFitting(size, maxBytes);
  // R2 takes no stream of unknown length.
  if (!size) {
    const chunks: Uint8Array[] = [];
    for await (const chunk of request.body ?? []) {
      size += chunk.length;
      requireFitting(size, maxBytes);
      chunks.push(chunk);
    }
    body = new Blob(chunks);
  }
  if (size === 0) throw new Failure("invalid", "The file is empty.", "Send one that has content.");
  const part = randomToken(6);
  await bucket.put(folder + part, body);
  return { name: new URL(request.url).searchParams.get("name") ?? "", size, parts: [part] };
}
