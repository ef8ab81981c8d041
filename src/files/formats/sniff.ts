import { isUtf8 } from "node:buffer";

export type Content = "pdf" | "png" | "jpeg" | "gif" | "webp" | "text" | "other";

const SIGNATURES: [Content, RegExp][] = [
  ["pdf", /^(\xef\xbb\xbf)?\s*%PDF-\d/],
  ["png", /^\x89PNG\r\n/],
  ["jpeg", /^\xff\xd8\xff/],
  ["gif", /^GIF8[79]a/],
  ["webp", /^RIFF.{4}WEBP/s],
];

/** The first bytes, one character each. */
export function opening(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, 64));
}

/** What a whole file holds, whatever its name says. Text means UTF-8. */
export function sniff(bytes: Uint8Array): Content {
  const start = opening(bytes);
  const signed = SIGNATURES.find(([, signature]) => signature.test(start));
  return signed?.[0] ?? (isUtf8(bytes) && !bytes.includes(0) ? "text" : "other");
}
