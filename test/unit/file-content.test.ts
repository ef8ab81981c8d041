import { expect, test } from "vitest";
import { pdfText } from "../../src/files/formats/pdf.ts";
import { sniff } from "../../src/files/formats/sniff.ts";

const page = (id, text) => {
  const content = `BT /F 12 Tf 10 50 Td (${text}) Tj ET`;
  return `${id} 0 obj <</Type/Page/Parent 2 0 R/Contents ${id + 1} 0 R>> endobj
${id + 1} 0 obj <</Length ${content.length}>> stream\n${content}\nendstream endobj`;
};
const PDF = Buffer.from(`%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 2/Kids[3 0 R 5 0 R]/MediaBox[0 0 200 100]
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
${page(3, "Invoice 42")}
${page(5, "Total 99")}
trailer <</Root 1 0 R>>`);

test("reads the text of a PDF, up to a limit", async () => {
  expect(await pdfText(new Uint8Array(PDF), 100)).toEqual({
    text: "Invoice 42\n\nTotal 99",
    pages: 2,
    truncated: false,
  });
  expect(await pdfText(new Uint8Array(PDF), 10)).toEqual({ text: "Invoice 42", pages: 2, truncated: true });
  await expect(pdfText(new Uint8Array(PDF.subarray(0, 20)), 100)).rejects.toThrow("The PDF is damaged");
});

test.each([
  ["pdf", "%PDF-1.7\n"],
  ["png", "\x89PNG\r\n\x1a\n"],
  ["jpeg", "\xff\xd8\xff\xe0"],
  ["gif", "GIF89a"],
  ["webp", "RIFF\n\0\0\0WEBP"],
  [undefined, "Zo\xc3\xab"],
])("sniffs %s", (content, bytes) => {
  expect(sniff(Buffer.from(bytes, "latin1"))).toBe(content);
});
