// biome-ignore-all format: one line per model keeps the table readable

/**
 * What staff call the models that they use most, and how to pick those records out where a model holds several kinds.
 * Of two models with the same name, the likelier comes first.
 */
export const VOCABULARY: { model: string; names: string; how?: string }[] = [
  { model: "res.partner", names: "contact, customer, client, vendor, supplier, company, person, people, address, partner" },
  { model: "sale.order", names: "quotation, quote, offer, estimate, sale, order, sales order", how: "Quotations: state draft or sent. Orders: state sale." },
  { model: "sale.order.line", names: "order line, sales order line, quotation line, sold" },
  { model: "sale.report", names: "sales analysis, sales report, bestseller, best selling product, top product, product sales, sold" },
  { model: "account.move", names: "invoice, bill, credit note, refund, journal entry, overdue, unpaid", how: "move_type: out_invoice (customer invoice), in_invoice (vendor bill), out_refund, in_refund, entry." },
  { model: "account.move.line", names: "journal item, invoice line, bill line, ledger, receivable, payable, owe, owed, debt, debtor, balance, profit, loss, income", how: "What customers owe: sum amount_residual where posted, receivable and not reconciled." },
  { model: "account.invoice.report", names: "revenue, turnover, invoiced, invoice analysis, margin, gross profit, profitable", how: "Margin: price_margin where it exists, else price_subtotal less quantity × the product's standard_price. A product with no cost shows 100%." },
  { model: "account.payment", names: "payment" },
  { model: "account.account", names: "account, chart of accounts" },
  { model: "res.partner.bank", names: "bank account, iban" },
  { model: "account.tax", names: "tax, vat" },
  { model: "account.payment.term", names: "payment term" },
  { model: "crm.lead", names: "lead, opportunity, pipeline, deal, prospect, crm" },
  { model: "purchase.order", names: "purchase, purchase order, rfq, request for quotation, po, procurement, buy, bought" },
  { model: "product.product", names: "product, item, article, sku, variant, service, goods, never sold, not sold, unsold", how: "Never sold: on no sale.order.line and no customer invoice line (account.invoice.report). Group both by product_id, then search id not in those." },
  { model: "product.template", names: "product, catalog, catalogue, price" },
  { model: "product.pricelist", names: "pricelist, price list" },
  { model: "stock.quant", names: "stock, inventory, on hand, stock level, stock value, inventory value, stock worth, valuation", how: "Filter location_id.usage = internal. Stock value: sum value, one company at a time." },
  { model: "stock.warehouse.orderpoint", names: "reorder, reordering, reordering rule, reorder point, replenish, replenishment, restock, minimum stock, low stock", how: "Due when qty_forecast is below product_min_qty. Products with no rule are not here." },
  { model: "stock.picking", names: "delivery, delivery order, shipment, receipt, transfer, picking, shipping", how: "picking_type_code: outgoing, incoming or internal." },
  { model: "stock.warehouse", names: "warehouse" },
  { model: "stock.lot", names: "lot, serial, batch" },
  { model: "mrp.production", names: "manufacturing, manufacturing order, production, production order, mo" },
  { model: "mrp.bom", names: "bill of materials, bom" },
  { model: "project.project", names: "project" },
  { model: "project.task", names: "task, todo" },
  { model: "account.analytic.line", names: "timesheet, hours, analytic" },
  { model: "hr.employee", names: "employee, staff, colleague, worker, hr" },
  { model: "hr.employee.public", names: "employee, staff, colleague, worker, hr", how: "The staff directory, which needs no HR rights." },
  { model: "hr.leave", names: "leave, holiday, vacation, absence, time off" },
  { model: "hr.expense", names: "expense, reimbursement" },
  { model: "helpdesk.ticket", names: "ticket, support, helpdesk" },
  { model: "calendar.event", names: "meeting, appointment, calendar" },
  { model: "mail.activity", names: "activity, reminder, follow up, todo" },
  { model: "mail.message", names: "message, chatter, note, email, comment" },
  { model: "ir.attachment", names: "attachment, file, document" },
  { model: "res.users", names: "user, salesperson, login" },
];

/** Lower-case words without their plural endings. */
export function stems(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu) ?? [];
  return words.map((word) => word.replace(/ies$/, "y").replace(/(x|ss|ch)es$/, "$1").replace(/(?<!s)s$/, ""));
}

/**
 * How well a model fits everyday words; 0 is not at all. The longest name that the words contain wins, and of equally
 * long ones that which comes last, as "vendor bills" are bills and not vendors.
 */
export function relevance({ model, label }: { model: string; label: string }, query: string): number {
  if (model === query.toLowerCase()) return 1000;
  const words = stems(query);
  // "Invoices of a customer" are invoices.
  const subject = stems(query.split(/\s(?:of|for|from|by|per|in|to|with)\s/i)[0] ?? "").at(-1) ?? "";
  const fit = (name: string) => {
    const wanted = stems(name);
    if (wanted.length === 0 || !wanted.every((word) => words.includes(word))) return 0;
    return 20 * wanted.length + (wanted.includes(subject) ? 10 : 0);
  };
  const index = VOCABULARY.findIndex((entry) => entry.model === model);
  const usual = Math.max(0, ...(VOCABULARY[index]?.names.split(",").map(fit) ?? []));
  if (usual > 0 && usual >= fit(label)) return usual + 9 - index / VOCABULARY.length;
  const known = stems(`${label} ${model}`);
  const hits = words.filter((word) => known.some((stem) => stem === word || (word.length > 3 && stem.startsWith(word))));
  return fit(label) + Math.min(hits.length, 7);
}
