import { supports } from "../odoo/compat/features.ts";
import type { Model } from "./model.ts";

/** Odoo's right on the model as a whole. Record rules can narrow it further. */
export function hasRight(model: Model, operation: "read" | "create" | "write" | "unlink"): Promise<boolean> {
  return supports(model.odoo.version, "hasAccess")
    ? model.read("has_access", { ids: [], args: [operation] })
    : model.read("check_access_rights", { args: [operation, false] });
}
