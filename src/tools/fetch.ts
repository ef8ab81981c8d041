import * as z from "zod";
import { RESULT_BYTES, sizeOf, tooLargeToShow } from "../records/budget.ts";
import { resolve } from "../records/resolve.ts";
import { readWhole } from "../records/whole.ts";
import { defineTool } from "./tool.ts";

const recordId = z
  .string()
  .trim()
  .regex(/^[a-z0-9_.]{1,64}:\d{1,9}$/, "must be an id from search, such as sale.order:7");

export const fetchRecord = defineTool({
  name: "fetch",
  title: "Open a search result",
  description: "The whole record behind an id from search, with its lines and latest messages.",
  input: { id: recordId },
  access: ({ id }) => [{ model: id.split(":")[0] ?? "", operation: "read" }],
  async run({ id }, { odoo }) {
    const [name = "", number] = id.split(":");
    const model = await odoo.model(name);
    const [[recordNumber, title] = [0, ""]] = await resolve(model, [Number(number)]);
    const [record] = await readWhole(
      model,
      [recordNumber],
      undefined,
      model.find("message_ids") ? ["lines", "messages"] : ["lines"],
    );
    if (sizeOf(record) > RESULT_BYTES) throw tooLargeToShow();
    return { id, title, text: JSON.stringify(record), url: model.linkTo(recordNumber) };
  },
});
