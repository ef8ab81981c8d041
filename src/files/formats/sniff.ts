export type Content = "pdf" | "png" | "jpeg" | "gif" | "webp";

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

/** What a file's signature says that it holds, whatever its name. Text has none. */
export function sniff(bytes: Uint8Array): Content | undefined {
  const start = opening(bytes);
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
}
