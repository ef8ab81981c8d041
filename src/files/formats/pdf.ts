import { Failure } from "../../failure.ts";

export type PdfText = { text: string; pages: number; truncated: boolean };

/** Reads no more pages than it needs. A scan has no text. PDF.js may take the buffer, and leave `bytes` empty. */
export async function pdfText(bytes: Uint8Array, maxCharacters: number): Promise<PdfText> {
  // PDF.js is 2 MB, which start-up should not pay for.
  const { extractText, getDocumentProxy } = await import("unpdf");
  // A small Buffer may share its memory with others.
  const own = bytes.length === bytes.buffer.byteLength ? new Uint8Array(bytes.buffer) : new Uint8Array(bytes);
  try {
    const pdf = await getDocumentProxy(own, { verbosity: 0 });
    try {
      let text = "";
      for (let page = 1; page <= pdf.numPages && text.length <= maxCharacters; page++) {
        const found = await extractText(pdf, { pages: [page], mergePages: false });
        text = `${text}\n\n${found.text.join("")}`.trim();
      }
      const truncated = text.length > maxCharacters;
      return { text: text.slice(0, maxCharacters).toWellFormed(), pages: pdf.numPages, truncated };
    } finally {
      await pdf.loadingTask.destroy();
    }
  } catch (error) {
    const locked = error instanceof Error && error.name === "PasswordException";
    throw new Failure(
      "invalid",
      locked ? "The PDF is protected by a password." : "The PDF is damaged, so its text cannot be read.",
      "Download it and open it in a PDF reader.",
    );
  }
}

/** One PDF with the pages of all. */
export async function joinPdfs([first = new Uint8Array(), ...rest]: Uint8Array[]): Promise<Uint8Array> {
  if (rest.length === 0) return first;
  const { getDocumentProxy } = await import("unpdf");
  const pdf = await getDocumentProxy(new Uint8Array(first), { verbosity: 0 });
  try {
    const joined = await pdf.extractPages([null, ...rest].map((document) => ({ document })) as never);
    if (joined) return joined;
    throw new Failure("odoo", "These PDFs cannot be joined into one.", "Ask for one record at a time.");
  } finally {
    await pdf.loadingTask.destroy();
  }
}
