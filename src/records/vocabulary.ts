/** Everyday words for the models that staff use most, and how to pick those records out where a model holds several kinds. */
export const VOCABULARY: { model: string; words: string; how?: string }[] = [
  { model: "res.partner", words: "contact customer client vendor supplier company person address partner" },
  {
    model: "sale.order",
    words: "quotation quote offer estimate sale sales order deal",
    how: "Quotations: state draft or sent. Orders: state sale.",
  },
  { model: "sale.order.line", words: "sold sales order line" },
  { model: "sale.report", words: "sales analysis bestseller sold report" },
  {
    model: "account.move",
    words: "invoice bill credit note refund journal entry overdue unpaid",
    how: "move_type: out_invoice (customer invoice), in_invoice (vendor bill), out_refund, in_refund, entry.",
  },
  {
    model: "account.move.line",
    words: "journal item ledger receivable payable owe owed debt debtor aged balance profit loss expense income",
  },
  { model: "account.invoice.report", words: "revenue turnover invoiced invoice analysis report" },
  { model: "account.payment", words: "payment paid receipt" },
  { model: "account.account", words: "account chart" },
  { model: "account.tax", words: "tax vat" },
  { model: "crm.lead", words: "lead opportunity pipeline deal prospect crm" },
  { model: "purchase.order", words: "purchase order rfq po procurement buy bought" },
  { model: "product.product", words: "product item article sku variant service goods" },
  { model: "product.template", words: "product catalog catalogue price" },
  { model: "stock.quant", words: "stock inventory hand quantity warehouse" },
  {
    model: "stock.picking",
    words: "delivery shipment receipt transfer picking shipping",
    how: "picking_type_code: outgoing, incoming or internal.",
  },
  { model: "stock.warehouse", words: "warehouse" },
  { model: "stock.lot", words: "lot serial batch" },
  { model: "mrp.production", words: "manufacturing production mo" },
  { model: "project.project", words: "project" },
  { model: "project.task", words: "task todo" },
  { model: "account.analytic.line", words: "timesheet hours analytic" },
  { model: "hr.employee", words: "employee staff colleague worker hr" },
  { model: "hr.leave", words: "leave holiday vacation absence off" },
  { model: "hr.expense", words: "expense reimbursement" },
  { model: "helpdesk.ticket", words: "ticket support helpdesk" },
  { model: "calendar.event", words: "meeting appointment calendar event" },
  { model: "mail.activity", words: "activity reminder followup todo due" },
  { model: "mail.message", words: "message chatter note email comment history" },
  { model: "ir.attachment", words: "attachment file document" },
  { model: "res.users", words: "user salesperson login" },
];

/** Lower-case words without their plural endings. */
export function stems(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu) ?? [];
  return words.map((word) =>
    word
      .replace(/ies$/, "y")
      .replace(/(x|ss|ch)es$/, "$1")
      .replace(/(?<!s)s$/, ""),
  );
}
