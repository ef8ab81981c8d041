import assert from "node:assert/strict";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { openApproval } from "../../test/live/support/decide.ts";
import { ended, metered, put, upTo } from "../../test/live/support/files.ts";
import { addFiftyContacts } from "../../test/live/support/partners.ts";
import { times } from "../measure.ts";

/** The shortest path through each job. `call` counts; what `client` does beside it is not the model's. */
const JOBS = [
  ["Describe `sale.order`", "2,000 tokens", (call) => call("odoo_describe", { model: "sale.order" })],
  [
    "An order with lines, address and messages",
    "1 call",
    (call) => call("odoo_read", { model: "sale.order", ids: ["S00007"], include: ["messages"] }),
  ],
  [
    "Quotation by names, confirm, invoice, post, pay",
    "5 calls, 1,200 tokens",
    async (call, { odoo }) => {
      await odoo.call("product.product", "create", [
        { name: "Consulting", type: "service", invoice_policy: "order", list_price: 100 },
      ]);
      const line = { product_id: "Consulting", product_uom_qty: 2 };
      const values = [{ partner_id: "Gemini Furniture", order_line: [line] }];
      const order = { model: "sale.order", ids: (await call("odoo_create", { model: "sale.order", values })).ids };
      await call("odoo_action", { ...order, action: "Confirm" });
      const { made } = await call("odoo_action", { ...order, action: "Create Invoice", values: {} });
      const invoice = { model: "account.move", ids: [made.find(({ model }) => model === "account.move").id] };
      await call("odoo_action", { ...invoice, action: "action_post" });
      const paid = await call("odoo_action", { ...invoice, action: "action_register_payment", values: {} });
      assert.ok(paid.made.some(({ model }) => model === "account.payment"));
    },
  ],
  [
    "An invoice's PDF",
    "1 call, 300 tokens",
    async (call, { odoo }) => {
      const ids = await odoo.call("account.move", "search", [[["move_type", "=", "out_invoice"]], 0, 1, "id"]);
      await call("odoo_report", { model: "account.move", ids });
    },
  ],
  [
    "Import 200 contacts from a file",
    "3 calls, 600 tokens",
    async (call, { client, odoo }) => {
      const { upload_url, file } = await call("odoo_import", { model: "res.partner" });
      const rows = upTo(200).map((number) => `Imported ${number},c${number}@example.com,Lyon,France`);
      await put(client, upload_url, ["Name,Email,City,Country", ...rows].join("\n"));
      const { url, approval_id } = await call("odoo_import", { model: "res.partner", file });
      await (await openApproval(url, odoo)).approve();
      await ended(client, { status: "running", job_id: approval_id });
      assert.equal((await call("odoo_changes", { id: approval_id })).result.created, 200);
    },
  ],
  ["Export journal items", "1 call, 300 tokens", (call) => call("odoo_export", { model: "account.move.line" })],
  [
    "Take back a wrong update of 20 records",
    "1 call",
    async (call, { client, odoo }) => {
      const leads = { model: "crm.lead", ids: await odoo.call("crm.lead", "search", [[], 0, 20]) };
      const { change_id } = await client.ok("odoo_write", { ...leads, values: { city: "Wrong" } });
      await call("odoo_undo", { change_id });
      assert.equal(await odoo.call("crm.lead", "search_count", [[["city", "=", "Wrong"]]]), 0);
    },
  ],
];

export async function cost({ gateway, odoo }) {
  const client = await (await gateway.tenant(odoo)).as("admin");
  async function run(job) {
    const meter = metered(client);
    let Calls = 0;
    async function call(name, args) {
      Calls++;
      const result = await meter.call(name, args);
      assert.equal(result.error, undefined);
      return result;
    }
    await job(call, { client, odoo });
    return { Calls, Tokens: meter.tokens };
  }

  const fifty = await addFiftyContacts(odoo);
  const table = await run((call) => call("odoo_search_read", fifty.args));
  const objects = countTokens(JSON.stringify(fifty.objects));
  await odoo.call("res.partner", "unlink", [fifty.ids]);
  const rows = [
    { Work: "The tool list", Calls: "", Tokens: countTokens(JSON.stringify(await client.tools())), Target: "5,000" },
    {
      Work: "50 contacts with 6 fields, against compact JSON objects",
      ...table,
      Tokens: times(table.Tokens / objects),
      Target: "0.78×",
    },
  ];
  for (const [Work, Target, job] of JOBS) rows.push({ Work, ...(await run(job)), Target });
  return rows;
}
