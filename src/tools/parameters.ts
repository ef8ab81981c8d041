import * as z from "zod";
import { type Domain, EVERYTHING, leavesOf, parseDomain } from "../odoo/domain/tree.ts";
import { splitPath } from "../records/model.ts";

export const MAX_ROWS = 500;

export const modelName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9_.]{1,64}$/, "must be a technical name such as sale.order, which odoo_models finds");

export const recordRef = z
  .union([z.int().positive(), z.string().trim().min(1).max(500)], "must be an id, or an exact name or code")
  .meta({ type: "string" });

export const recordRefs = z.array(recordRef).min(1).max(MAX_ROWS).describe("Ids, or exact names or codes");

export const domain = z
  .unknown()
  .optional()
  .transform((value) => (value === undefined ? EVERYTHING : withShortPaths(parseDomain(value))))
  .meta({ type: "string", description: "Odoo domain, e.g. [['state','=','sale'],['date_order','>=','2027-01']]" });

function withShortPaths(parsed: Domain): Domain {
  for (const leaf of leavesOf(parsed)) {
    splitPath(leaf.path);
    if (leaf.type === "any") withShortPaths(leaf.domain);
  }
  return parsed;
}

export const fieldName = z.string().max(200).refine(splitPath);

export const fieldNames = z.array(fieldName).max(100);

export const order = z
  .preprocess(
    (value) => (Array.isArray(value) && value.every((term) => typeof term === "string") ? value.join() : value),
    z.string().max(500),
  )
  .optional()
  .meta({ type: "string" });

export const values = z.record(z.string(), z.unknown());

export const limit = z.int().min(0).max(MAX_ROWS, `can be at most ${MAX_ROWS}; page with offset for more`).default(25);

export const archived = z.boolean().optional().describe("Include archived records");

/** The server's instructions describe these once, instead of every tool. */
export const scope = { company: recordRef.optional(), lang: z.string().max(40).optional() };

export const change = {
  ...scope,
  request_key: z
    .union([z.string().max(200), z.number()])
    .meta({ type: "string" })
    .optional(),
};

export const dryRun = z.boolean().optional().describe("Preview; saves nothing");
