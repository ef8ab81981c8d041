import type { Version } from "../odoo/compat/version.ts";

const EDITIONS = { community: "Community", enterprise: "Enterprise" };

export function describeVersion(version: Version | undefined): string {
  if (!version) return "Not known yet";
  return `Odoo ${version.name} ${EDITIONS[version.edition]}${version.deployment === "online" ? ", on Odoo Online" : ""}`;
}
