import * as z from "zod";
import { EVERYTHING, parseDomain } from "../odoo/domain/tree.ts";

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
  .transform((value) => (value === undefined ? EVERYTHING : parseDomain(value)))
  .meta({ type: "string", description: "Odoo domain, e.g. [['state','=','sale'],['date_order','>=','2027-01']]" });

export const fieldNames = z.array(z.string().max(200)).max(100);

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
