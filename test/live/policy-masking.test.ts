import { afterAll, expect, onTestFinished, test } from "vitest";
import { execute, outcomeOf, plantRecords, search } from "./support/policy.ts";
import { onEachOdoo, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

onEachOdoo("filters on text that holds a token", async (odoo) => {
  const team = await gateway.tenant(odoo);
  const admin = await team.as("admin");
  const r = await plantRecords(odoo);
  afterAll(() => r.remove());
  const [note] = odoo.sql(`SELECT id FROM mail_message WHERE body LIKE '%${r.secret}%'`);
  const count = async (model, id, domain) =>
    (await admin.ok(...execute(model, "search_count", null, [[["id", "=", id], ...domain]]))).result;

  test.for([
    ["its start", (token) => [["body", "like", `token=${token.slice(0, 12)}`]]],
    ["its middle", (token) => [["body", "ilike", token.slice(9, 20).toUpperCase()]]],
    ["its end, in a path", (token) => [["body", "=like", `%${token.slice(-8)}/5%`]]],
    ["wildcards", (token) => [["body", "=ilike", `%orders%=_______${token.slice(7, 15)}%`]]],
    ["a negative operator", (token) => [["body", "not ilike", token]]],
    ["a negation", (token) => ["!", ["body", "ilike", token]]],
  ])("a right guess at %s is answered like a wrong one", async ([, guess]) => {
    const wrong = `planted${"0".repeat(32)}`;
    const inOdoo = (token) => odoo.call("mail.message", "search_count", [[["id", "=", note.id], ...guess(token)]]);
    expect(await inOdoo(r.secret)).not.toBe(await inOdoo(wrong));
    expect(await count("mail.message", note.id, guess(r.secret))).toBe(await inOdoo(wrong));
  });

  test("a path or a subdomain finds the words around a token, and not the token", async () => {
    for (const [text, total] of [
      [r.secret, 0],
      ["odoo.example/my/orders", 1],
    ]) {
      for (const condition of [
        ["message_ids.body", "ilike", text],
        ["message_ids", "any", [["body", "ilike", text]]],
      ]) {
        const found = await admin.ok(...search("sale.order", { domain: [["id", "=", r.draft], condition] }));
        expect(found.total, JSON.stringify(condition)).toBe(total);
      }
    }
  });

  test("a text that is in one message's token is still found in another's words", async () => {
    const body = `${r.secret} <a href="/a?token=abc">é</a>`;
    await odoo.call("sale.order", "message_post", [[r.confirmed]], { body, subtype_xmlid: "mail.mt_note" });
    // Free text is not masked, and other files look for this secret in every answer.
    const posted = `model = 'sale.order' AND res_id = ${r.confirmed} AND body LIKE '%${r.secret}%'`;
    onTestFinished(() => void odoo.psql(`DELETE FROM mail_message WHERE ${posted}`));
    const domain = [["message_ids.body", "ilike", r.secret]];
    expect((await admin.ok(...execute("sale.order", "search", null, [domain]))).result).toEqual([r.confirmed]);
  });

  test("among very many links, words are searched and scraps of a token are refused", async () => {
    odoo.psql(
      `INSERT INTO mail_message (message_type, subject, body)
       SELECT 'notification', '${r.tag}', 'Your parcel /a?token=c0ffee' || n FROM generate_series(1, 301) n`,
    );
    onTestFinished(() => void odoo.psql(`DELETE FROM mail_message WHERE subject = '${r.tag}'`));
    odoo.psql(`UPDATE mail_message SET model = 'res.partner', res_id = ${r.customer} WHERE subject = '${r.tag}'`);
    const ask = (text) => admin.call(...execute("mail.message", "search_count", null, [[["body", "ilike", text]]]));
    expect(await ask("your parcel")).toEqual({ result: 301 });
    expect(outcomeOf(await ask("c0ffee"))).toBe("masked_text");
  });
});
