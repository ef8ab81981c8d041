import { supports } from "./features.ts";
import { isAtLeast, type Version } from "./version.ts";

/** `menu` has a second name where the Employees app renames the entry. A key of another `scope` is refused. */
export type KeyLabels = { menu: string[]; tab: string; button: string; scope?: string };

/** What Odoo calls the way to a new API key, in English. */
export function keyLabels(version: Version | undefined): KeyLabels {
  const scope = version && supports(version, "keyScopes") ? "RPC" : undefined;
  return !version || isAtLeast(version.series, [19, 0])
    ? { menu: ["My Preferences"], tab: "Security", button: "Add API Key", scope }
    : { menu: ["Preferences", "My Profile"], tab: "Account Security", button: "New API Key" };
}
