import * as z from "zod";
import { TRANSPORTS } from "../odoo/transport/order.ts";
import { PROFILES } from "../policy/document.ts";
import { SLUG } from "../store/registry.ts";
import { customToolList } from "../tools/custom-definition.ts";

/** An entry that ends in a slash allows every metadata URL under it. */
export const KNOWN_CLIENTS = [
  "https://claude.ai/oauth/mcp-oauth-client-metadata",
  "https://claude.ai/oauth/mcp-oauth-client-metadata/",
  "https://claude.ai/oauth/claude-code-client-metadata",
  "https://chatgpt.com/oauth/",
  "https://grok.com/oauth/mcp-client.json",
  "https://vscode.dev/oauth/client-metadata.json",
];

const OWN_HEADERS = /^(host|content-.*|transfer-encoding|connection|upgrade|x-odoo-database)$/i;
const headerName = z
  .string()
  .regex(/^[\w-]{1,100}$/)
  .refine((name) => !OWN_HEADERS.test(name), "is set by the gateway");
const headerValue = z.string().regex(/^[\x20-\x7e]{0,4000}$/, "must be printable ASCII");

const editable = {
  url: z.string().max(2000),
  db: z
    .string()
    .trim()
    .regex(/^[\x21-\x7e]{1,100}$/, "must be a database name"),
  enabled: z.boolean(),
  /** The operator's own switch, which no team admin can undo. */
  suspended: z.boolean(),
  readonly: z.boolean(),
  profile: z.enum(PROFILES),
  policy: z.unknown(),
  admins: z.array(z.string().trim().min(1).max(200)).max(100),
  allow_passwords: z.boolean(),
  headers: z
    .record(headerName, headerValue)
    .refine((headers) => Object.keys(headers).length <= 20, "at most 20")
    .nullable(),
  transport: z.enum(["auto", ...TRANSPORTS]),
  /** Null leaves it to the kind of deployment. */
  concurrency: z.int().min(1).max(6).nullable(),
  rate_limit: z.int().min(1),
  timeout_s: z.number().min(1).max(240),
  clients: z
    .array(
      z
        .url({ protocol: /^https$/ })
        .max(500)
        .transform((url) => new URL(url).href),
    )
    .max(50),
  dcr: z.boolean(),
  custom_tools: customToolList,
  audit_retention_days: z.int().min(1).max(3650),
};

export const settingsPatch = z.strictObject(editable).partial();

export const newTenant = settingsPatch.extend({
  slug: z.string().regex(SLUG, "must be 1 to 63 lower-case letters, digits and inner hyphens"),
  url: editable.url,
  jurisdiction: z.literal("eu").nullable().optional(),
});

export type SettingsPatch = z.infer<typeof settingsPatch>;

/** As stored in the tenant's object. */
export type Settings = Omit<Required<SettingsPatch>, "headers" | "dcr"> & {
  slug: string;
  jurisdiction: "eu" | null;
  sealed_headers: string | null;
  /** Until when dynamic registration is open. */
  dcr_until: number;
  sealed_audit_key: string;
};

export const DEFAULTS = {
  enabled: true,
  suspended: false,
  readonly: false,
  profile: "standard",
  policy: null,
  admins: [],
  allow_passwords: false,
  transport: "auto",
  concurrency: null,
  rate_limit: 120,
  timeout_s: 45,
  clients: KNOWN_CLIENTS,
  custom_tools: [],
  audit_retention_days: 90,
  sealed_headers: null,
  dcr_until: 0,
} satisfies Partial<Settings>;
