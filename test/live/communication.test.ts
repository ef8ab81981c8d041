import { beforeAll, expect, onTestFinished, test } from "vitest";
import { approved, openApproval } from "./support/decide.ts";
import { onEachOdoo, useGateway } from "./support/suite.ts";
import { rowOf, setUpTrade } from "./support/trade.ts";

const gateway = await useGateway();

onEachOdoo("chatter and translations", (odoo) => {
  const context = {};
  beforeAll(async () => {
    const tenant = await gateway.tenant(odoo);
    Object.assign(context, await setUpTrade(odoo), {
      admin: await tenant.as("admin"),
      sales: await tenant.as("sales"),
    });
  });
  const newOrder = (partner_id = context.customer.id) => odoo.callAs("sales")("sale.order", "create", [{ partner_id }]);
  const say = (res_id, sub_action, more = {}) =>
    context.sales.call("odoo_communication", { model: "sale.order", res_id, sub_action, ...more });
  const notified = async (id) =>
    (await odoo.call("mail.notification", "search_read", [[["mail_message_id", "=", id]], ["res_partner_id"]])).map(
      (row) => row.res_partner_id[0],
    );
  const followers = (id) =>
    odoo
      .sql(`SELECT partner_id FROM mail_followers WHERE res_model = 'sale.order' AND res_id = ${id}`)
      .map((row) => row.partner_id);

  test("a note is Markdown, escaped once, and reaches no customer", async () => {
    const order = await newOrder();
    await odoo.call("sale.order", "message_subscribe", [[order], [context.customer.id]]);
    const { message_id } = await say(order, "post_note", {
      body: "**Déjà** vu\n<script>a & b</script> ![x](https://example.com/x.png)",
    });
    const { body, subtype_id } = rowOf(odoo, "mail_message", message_id);
    expect(body).toContain("<strong>Déjà</strong> vu<br>");
    expect(body).toContain("&lt;script&gt;a &amp; b&lt;/script&gt;");
    expect(body).not.toContain("<img");
    expect([subtype_id, await notified(message_id)]).toEqual([odoo.ref("mail.mt_note"), []]);
  });

  test("a message waits for approval, and the page shows its recipients and text", async () => {
    const order = await newOrder();
    const follower = await context.make("res.partner", "Follower", { email: "follower@example.com" });
    await odoo.call("sale.order", "message_subscribe", [[order], [follower.id]]);
    const held = await say(order, "send_message", { body: "Your order ships on Monday." });
    expect(odoo.sql(`SELECT id FROM mail_message WHERE res_id = ${order} AND body LIKE '%ships on Monday%'`)).toEqual(
      [],
    );
    const { html } = await openApproval(held.url, odoo);
    for (const text of ["buyer@example.com", "follower@example.com", "Your order ships on Monday."])
      expect(html).toContain(text);

    const { result } = await approved(context.sales, odoo, held);
    expect((await notified(result.message_id)).toSorted()).toEqual([context.customer.id, follower.id].toSorted());
    expect(result.delivery).toHaveLength(2);
    // The test Odoo has no mail server.
    expect((await openApproval(held.url, odoo)).html).toMatch(/could not mail it to [^<]*Follower/);
  });

  test("a message to a customer with no address is refused", async () => {
    const order = await newOrder((await context.make("res.partner", "Unreachable")).id);
    expect((await say(order, "send_message", { body: "Hello" })).error.message).toContain("no email address");
  });

  test("an activity is assigned, and completed when it is clear which", async () => {
    const order = await newOrder();
    const first = await say(order, "schedule_activity", {
      subject: "Call back",
      due: "2031-05-06",
      activity_type: "Call",
    });
    const second = await say(order, "schedule_activity", { subject: "Check stock" });
    const [{ id: user_id }] = odoo.sql("SELECT id FROM res_users WHERE login = 'sales'");
    expect(rowOf(odoo, "mail_activity", first.activity_id)).toMatchObject({
      user_id,
      date_deadline: "2031-05-06",
      activity_type_id: odoo.ref("mail.mail_activity_data_call"),
    });

    expect((await say(order, "complete_activity")).error.fix).toContain(String(second.activity_id));
    await say(order, "complete_activity", { activity_id: first.activity_id, body: "Reached them" });
    expect((await odoo.call("sale.order", "read", [[order], ["activity_ids"]]))[0].activity_ids).toEqual([
      second.activity_id,
    ]);
  });

  test("following oneself is ordinary, and adding someone else is held", async () => {
    const order = await newOrder();
    const [{ partner_id: self }] = odoo.sql("SELECT partner_id FROM res_users WHERE login = 'sales'");
    await say(order, "unfollow");
    expect(followers(order)).not.toContain(self);
    await say(order, "follow");
    expect(followers(order)).toContain(self);
    const other = await context.make("res.partner", "Other");
    expect((await say(order, "follow", { recipients: [other.name] })).status).toBe("pending_approval");
    expect(followers(order)).not.toContain(other.id);
  });

  test("a translation leaves the source text as it is", async () => {
    const { id, name } = context.service;
    const translate = (field, translations) =>
      context.admin.call("odoo_translate", { model: "product.product", res_id: name, field, translations });
    const nameIn = async (lang) =>
      (await odoo.call("product.product", "read", [[id], ["name"]], { context: { lang } }))[0].name;
    expect((await translate("name", { fr: "Prestation à l'heure" })).new).toEqual({
      en_US: name,
      fr_FR: "Prestation à l'heure",
    });
    expect((await translate("name", { en_US: "Other" })).error.message).toContain("source text");
    expect((await translate("description_sale", { fr_FR: "Sans source" })).error.message).toContain("no source text");
    expect((await translate("default_code", { fr_FR: "X" })).error.message).toContain("one text for all languages");
    expect([await nameIn("en_US"), await nameIn("fr_FR")]).toEqual([name, "Prestation à l'heure"]);
  });

  test("a write in French says that it leaves the other languages", async () => {
    const { id, name } = context.goods;
    const request = { model: "product.product", ids: [id], values: { name: "Marchandise" }, lang: "fr_FR" };
    expect((await context.admin.ok("odoo_write", request)).notes.join()).toContain("Other languages keep their text");
    expect((await odoo.call("product.product", "read", [[id], ["name"]]))[0].name).toBe(name);
  });

  test("HTML is translated term by term where Odoo can, and its source stays", async () => {
    const [model, field] = ["mail.activity.type", odoo.major >= 15 ? "default_note" : "default_description"];
    const source = "<p>Solid <b>oak</b></p><p>Nuts &amp; bolts</p>";
    const { id } = await context.make(model, "Assemble", { [field]: source });
    onTestFinished(() => odoo.call(model, "unlink", [[id]]));
    const translate = (fr_FR) =>
      context.admin.call("odoo_translate", { model, res_id: id, field, translations: { fr_FR } });
    const textIn = async (lang) => (await odoo.call(model, "read", [[id], [field]], { context: { lang } }))[0][field];
    const { error } = await translate("Chêne massif");
    if (odoo.major < 16) expect(error.message).toContain("before Odoo 16");
    else {
      expect(error.terms).toEqual(["Solid <b>oak</b>", "Nuts &amp; bolts"]);
      const [oak, nuts] = error.terms;
      expect((await translate({ "Solid pine": "Pin" })).error.message).toContain("no term");
      expect((await translate({ [oak]: "<b>Pin</b> massif" })).notes.join()).toContain("no translation in fr_FR: 1");
      const result = await translate({ [oak]: "<b>Chêne</b> massif", [nuts]: "Vis & écrous <M6>" });
      expect([result.old.fr_FR[oak], result.new.fr_FR[oak]]).toEqual(["<b>Pin</b> massif", "<b>Chêne</b> massif"]);
      expect(await textIn("fr_FR")).toBe("<p><b>Chêne</b> massif</p><p>Vis &amp; écrous &lt;M6&gt;</p>");
    }
    expect(await textIn("en_US")).toBe(source);
  });
});
