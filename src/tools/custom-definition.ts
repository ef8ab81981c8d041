import * as z from "zod";

const scalar = z.union([z.string(), z.number(), z.boolean()]);

/** The part of JSON Schema that every client understands: one `type` for each value, and no references. */
const property: z.ZodType<Record<string, unknown>> = z.lazy(() =>
  z
    .strictObject({
      type: z.enum(["string", "integer", "number", "boolean", "array", "object"]),
      description: z.string().max(500).optional(),
      enum: z.array(scalar).min(1).optional(),
      format: z.enum(["date", "date-time", "email", "uri"]).optional(),
      default: scalar.optional(),
      minimum: z.number().optional(),
      maximum: z.number().optional(),
      minLength: z.int().optional(),
      maxLength: z.int().optional(),
      minItems: z.int().optional(),
      maxItems: z.int().optional(),
      items: property.optional(),
      properties: z.record(z.string().regex(/^[a-z]\w{0,63}$/i), property).optional(),
      required: z.array(z.string()).optional(),
      additionalProperties: z.boolean().optional(),
    })
    .refine(({ type, items }) => type !== "array" || items, "an array needs items")
    .refine(
      ({ required = [], properties = {} }) => required.every((name) => name in properties),
      "requires an unknown property",
    ),
);

const RESERVED_ARGUMENTS = ["company", "lang", "request_key", "dry_run"];

const customTool = z.strictObject({
  name: z
    .string()
    .regex(/^(?!odoo_|search$|fetch$)[a-z][a-z0-9_]{2,63}$/, "must be in snake case, and not a built-in tool's"),
  title: z.string().max(100).optional(),
  description: z.string().min(1).max(1000),
  /** The server action's id and model in Odoo. */
  action_id: z.int().positive(),
  model: z.string().regex(/^[a-z0-9_.]{1,64}$/),
  input_schema: property
    .refine(({ type }) => type === "object", "must have the type object")
    .refine(
      ({ properties }) => !RESERVED_ARGUMENTS.some((name) => name in Object(properties)),
      `cannot use ${RESERVED_ARGUMENTS.join(", ")}`,
    )
    .default({ type: "object" }),
  readonly: z.boolean().default(false),
  /** External ids. A user needs one of them; with none, every member may use the tool. */
  groups: z
    .array(z.string().regex(/^\w+\.\w+$/, "must be an external id such as base.group_user"))
    .max(10)
    .default([]),
});

export const customToolList = z
  .array(customTool)
  .max(30)
  .refine((tools) => new Set(tools.map(({ name }) => name)).size === tools.length, "two tools have one name");

export type CustomTool = z.infer<typeof customTool>;
