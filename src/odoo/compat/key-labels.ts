import { isAtLeast, type Version } from "./version.ts";

/** `menu` has a second name where the Employees app renames the entry. */
export type KeyLabels = { menu: string[]; tab: string; button: string };

/** What Odoo calls the way to a new API key, in English. */
export function keyLabels(version: Version | undefined): KeyLabels {
  return !version || isAtLeast(version.series, [19, 0])
    ? { menu: ["My Preferences"], tab: "Security", button: "Add API Key" }
    : { menu: ["Preferences", "My Profile"], tab: "Account Security", button: "New API Key" };
}
