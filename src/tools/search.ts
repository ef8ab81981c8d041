import * as z from "zod";
import { failedWith } from "../failure.ts";
import type { Named } from "../odoo/session.ts";
import { defineTool } from "./tool.ts";

const PER_MODEL = 5;
const SEARCHED = {
  "res.partner": "Contact",
  "sale.order": "Sales order",
  "account.move": "Invoice or entry",
  "crm.lead": "Lead",
  "product.product": "Product",
  "purchase.order": "Purchase order",
  "project.task": "Task",
  "helpdesk.ticket": "Ticket",
};

export const search = defineTool({
  name: "search",
  title: "Search Odoo by name",
  description:
    "Find contacts, orders, invoices, leads, products and tasks by part of a name or number. Open one with fetch.",
  input: { query: z.string().trim().min(1).max(200) },
  access: () => [],
  alsoReads: Object.keys(SEARCHED),
  async run({ query }, { odoo }) {
    const present = (await odoo.catalog())?.map(({ model }) => model);
    const results: { id: string; title: string; url: string }[] = [];
    for (const [name, kind] of Object.entries(SEARCHED)) {
      const model = (present?.includes(name) ?? odoo.mayRead(name)) ? await odoo.find(name) : undefined;
      if (!model) continue;
      const found = await model
        .read<Named[]>("name_search", { args: [query, [], "ilike", PER_MODEL + 1] })
        .catch((error: unknown) => {
          if (failedWith(error, "access")) return [];
          throw error;
        });
      if (found.length > PER_MODEL)
        odoo.notes.add(`More of ${name} match. odoo_search_read with query gives them all.`);
      for (const [id, title] of found.slice(0, PER_MODEL))
        results.push({ id: `${name}:${id}`, title: `${kind}: ${title}`, url: model.linkTo(id) });
    }
    if (results.length === 0)
      odoo.notes.add("No name contains this text. Search for one name or number, not a sentence.");
    return { results };
  },
});
