import { upload, upTo } from "../test/live/support/files.ts";
import { addContacts, cloneRows } from "./population.ts";

const pick = (values) => values[Math.floor(Math.random() * values.length)];
const word = () => crypto.randomUUID().slice(0, 8);

/**
 * For each tool: what its size counts, a small and a large size, and arguments that differ with every call. Making
 * the arguments is not timed.
 */
export function toolCases(odoo) {
  const contactIds = addContacts(odoo);
  const run = (count) => {
    const start = Math.floor(Math.random() * (contactIds.length - count));
    return contactIds.slice(start, start + count);
  };
  const contacts = (count) => ({ model: "res.partner", ids: run(count) });
  const contact = () => ({ model: "res.partner", res_id: pick(contactIds) });
  const between = (ids) => [
    ["id", ">=", ids[0]],
    ["id", "<=", ids.at(-1)],
  ];
  const leads = (count) => ({
    model: "crm.lead",
    ids: cloneRows(
      odoo,
      "crm_lead",
      count,
      { name: "md5(random()::text)" },
      "type = 'opportunity' AND probability < 100",
    ),
  });
  const rewrite = (count) => ({ ...contacts(count), values: { street2: word() } });
  const person = () => ({ name: word(), email: `${word()}@example.com`, city: word(), country_id: "Belgium" });
  const text = (kilobytes) => Array.from({ length: kilobytes * 111 }, word).join(" ");
  const attachment = async (kilobytes, client) => {
    const record = contact();
    const file = await upload(client, text(kilobytes), { name: "notes.txt", tool: "odoo_attach", args: record });
    return { ...record, file };
  };
  const orders = odoo.sql("SELECT id FROM sale_order WHERE company_id = 1").map(({ id }) => id);

  return {
    odoo_context: { args: () => ({}) },
    odoo_version: { args: () => ({}) },
    odoo_models: { args: () => ({ query: pick(["quotations", "vendor bills", "stock moves", "staff", "taxes"]) }) },
    odoo_describe: { args: () => ({ model: "account.move" }) },
    odoo_search_read: {
      counts: "rows",
      sizes: [5, 500],
      args: (limit) => ({
        model: "res.partner",
        domain: [["country_id", "=", pick(upTo(200))]],
        fields: ["email", "city", "country_id.code"],
        limit,
      }),
    },
    odoo_read: { counts: "records", sizes: [1, 20], args: (count) => ({ ...contacts(count), include: ["messages"] }) },
    odoo_read_group: {
      counts: "records",
      sizes: [100, 100_000],
      args: (count) => ({
        model: "res.partner",
        domain: between(run(count)),
        groupby: ["city"],
        order: "__count desc",
      }),
    },
    search: { args: () => ({ query: word().slice(0, 4) }) },
    fetch: { args: async (_, client) => ({ id: pick((await client.ok("search", { query: "S000" })).results).id }) },
    odoo_export: {
      counts: "rows",
      sizes: [10, 10_000],
      args: (count) => ({
        model: "res.partner",
        domain: between(run(count)),
        fields: ["name", "email", "country_id.code"],
      }),
    },
    odoo_report: { args: () => ({ model: "sale.order", ids: [pick(orders)] }) },
    odoo_attach: { counts: "KB", sizes: [1, 5000], args: attachment },
    odoo_documents: {
      counts: "KB",
      sizes: [1, 5000],
      args: async (kilobytes, client) => ({
        attachment_id: (await client.ok("odoo_attach", await attachment(kilobytes, client))).attachment_id,
      }),
    },
    odoo_create: {
      counts: "records",
      sizes: [1, 500],
      args: (count) => ({ model: "res.partner", values: Array.from({ length: count }, person) }),
    },
    odoo_import: {
      counts: "rows",
      sizes: [5, 500],
      args: async (count, client) => {
        const rows = Array.from({ length: count }, () => Object.values(person()).join());
        return { model: "res.partner", file: await upload(client, ["Name,Email,City,Country", ...rows].join("\n")) };
      },
    },
    odoo_write: { counts: "records", sizes: [1, 500], args: rewrite },
    odoo_undo: {
      counts: "records",
      sizes: [1, 500],
      args: async (count, client) => ({ change_id: (await client.ok("odoo_write", rewrite(count))).change_id }),
    },
    odoo_execute: {
      counts: "records",
      sizes: [1, 500],
      args: (count) => ({ ...contacts(count), method: "write", args: [{ street2: word() }] }),
    },
    odoo_action: {
      counts: "records",
      sizes: [1, 500],
      args: (count) => ({ ...leads(count), action: "crm.lead.lost", values: { lost_reason_id: "Too expensive" } }),
    },
    odoo_unlink: { counts: "records", sizes: [1, 500], args: (count) => ({ ...leads(count), reason: "A trial" }) },
    odoo_communication: {
      counts: "KB",
      sizes: [1, 50],
      args: (kilobytes) => ({ ...contact(), sub_action: "post_note", body: text(kilobytes) }),
    },
    odoo_translate: {
      args: () => ({ model: "crm.lost.reason", res_id: 3, field: "name", translations: { fr_FR: word() } }),
    },
    odoo_changes: { args: () => ({}) },
    odoo_add_field: { args: () => ({ model: "res.partner.industry", label: `Field ${word()}`, type: "char" }) },
    odoo_add_automation: {
      args: () => ({ model: "res.partner.industry", name: word(), trigger: "on_unlink", code: "pass" }),
    },
  };
}
