import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { constants, crc32, deflateRawSync } from "node:zlib";
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { expect, test } from "vitest";
import { row, text, workbook } from "../unit/support/sheets.ts";
import { ended, put, upload } from "./support/files.ts";
import { createForTest } from "./support/reading.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

const [MB, GB] = [2 ** 20, 2 ** 30];
const tooLarge = (message) => ({ error: { kind: "too_large", message: expect.stringContaining(message) } });

/** The answer to a PUT that sends `start` and never ends, so only a refusal that does not wait for the rest comes. */
async function putUnfinished({ token }, url, headers, start) {
  const sending = request(url, {
    method: "PUT",
    agent: false,
    headers: { authorization: `Bearer ${token}`, ...headers },
  });
  sending.write(start);
  const [response] = await once(sending, "response");
  sending.on("error", () => {});
  return json(response).finally(() => sending.destroy());
}

/** One megabyte is deflated once, and repeated. */
async function zipOfOneGigabyte() {
  const piece = Buffer.alloc(MB, " ");
  const pieces = Array(GB / MB).fill(deflateRawSync(piece, { finishFlush: constants.Z_SYNC_FLUSH }));
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  await writer.add("xl/sheet.xml", new Uint8ArrayReader(Buffer.concat([...pieces, deflateRawSync("")])), {
    passThrough: true,
    compressionMethod: 8,
    uncompressedSize: GB,
    crc32: pieces.reduce((sum) => crc32(piece, sum), 0),
  });
  return writer.close();
}

onEachOdoo("file limits", async (odoo) => {
  const team = await gateway.tenant(odoo);
  const demo = await team.as("demo");
  const contacts = { model: "res.partner" };
  const res_id = await odoo.call("res.partner", "create", [{ name: unique("Large files") }]);
  const contact = { ...contacts, res_id };
  const dryRun = (file) => ended(demo, demo.call("odoo_import", { ...contacts, file, dry_run: true }));

  test.each([
    ["odoo_import", 20, contacts],
    ["odoo_attach", 25, contact],
  ])("an upload for %s is refused above %d MB, and its link still works", async (tool, limit, args) => {
    const { upload_url } = await demo.ok(tool, args);
    const answers = [
      await (await put(demo, upload_url, Buffer.alloc(limit * MB + 1))).json(),
      await (await put(demo, upload_url, Buffer.alloc(4 * limit * MB))).json(),
      await putUnfinished(demo, upload_url, { "content-length": GB }, "name\n"),
      await putUnfinished(demo, upload_url, {}, Buffer.alloc(limit * MB + 1)),
    ];
    expect(answers).toMatchObject(Array(4).fill(tooLarge(`over the limit of ${limit} MB`)));
    expect((await put(demo, upload_url, "name\nA")).status).toBe(201);
  });

  test("a kept file, such as an export, is refused by its listed size", async () => {
    const file = await upload(demo, "name\nA");
    for (const size of [25 * MB + 1, GB]) {
      await team.sql("UPDATE files SET size = ? WHERE id = ?", size, file);
      expect(await demo.call("odoo_attach", { ...contact, file })).toMatchObject(tooLarge("25 MB"));
      expect(await dryRun(file)).toMatchObject(tooLarge("20 MB"));
    }
    expect(odoo.sql(`SELECT id FROM ir_attachment WHERE res_model = 'res.partner' AND res_id = ${res_id}`)).toEqual([]);
  });

  test("an attachment that Odoo lists as over 25 MB is not read, and comes by Odoo's own link", async () => {
    const values = { name: "large.txt", res_model: "res.partner", res_id, datas: btoa("text") };
    const attachment_id = await createForTest(odoo)("ir.attachment", values);
    for (const file_size of [25 * MB + 1, GB]) {
      odoo.psql(`UPDATE ir_attachment SET file_size = ${file_size} WHERE id = ${attachment_id}`);
      expect(await demo.ok("odoo_documents", { attachment_id })).toEqual({
        name: "large.txt",
        mimetype: "text/plain",
        file_size,
        url: `${odoo.url}/web/content/${attachment_id}?download=true`,
        notes: [expect.stringContaining("over the limit of 25 MB")],
      });
    }
  });

  test("a CSV of 50,000 rows and nearly 20 MB is checked whole", async () => {
    const file = await upload(demo, `name,street\n${`${unique("Row")},${"x".repeat(400)}\n`.repeat(50_000)}`);
    expect(await dryRun(file)).toMatchObject({ to_create: 50_000 });
  });

  test.each([
    ["a CSV of 10,000,000 rows", "more than 50,000 rows", () => `name\n${"a\n".repeat(10_000_000)}`],
    [
      "a workbook of 500,000 rows",
      "more than 50,000 rows",
      () => workbook({ Contacts: row(text("name")) + row(text("a")).repeat(500_000) }),
    ],
    ["a zip that unpacks to 1 GB", "unpacks to more than 200 MB", zipOfOneGigabyte],
  ])("%s is refused", async (_what, message, make) => {
    expect(await dryRun(await upload(demo, await make()))).toMatchObject(tooLarge(message));
  });
});
