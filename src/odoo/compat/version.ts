import type { JsonObject } from "../../json.ts";

/** A release line: 18.0 is [18, 0] and saas~18.4 is [18, 4]. */
export type Series = readonly [major: number, minor: number];

export function isAtLeast(series: Series, [major, minor]: Series): boolean {
  return series[0] > major || (series[0] === major && series[1] >= minor);
}

/** The stable releases that a saas series lies between. For a stable release, both are itself. */
export function releasesAround([major, minor]: Series): [previous: Series, next: Series] {
  return [
    [major, 0],
    [minor > 0 ? major + 1 : major, 0],
  ];
}

export type Version = {
  series: Series;
  /** As Odoo names it: "19.0", "saas~18.4". */
  name: string;
  edition: "community" | "enterprise";
  /** Odoo.sh and Online share odoo.com, so only a saas series proves Online. */
  deployment: "online" | "odoo.com" | "self-hosted";
};

/** Reads the reply of `/web/webclient/version_info`. */
export function parseVersion(info: JsonObject, host: string): Version | undefined {
  const parts = info.server_version_info;
  if (!Array.isArray(parts)) return undefined;
  const [, saas, major] = /^(saas[~-])?(\d+)$/.exec(String(parts[0])) ?? [];
  const minor = Number(parts[1]);
  if (!major || !Number.isInteger(minor)) return undefined;
  const online = Boolean(saas) || minor > 0;
  return {
    series: [Number(major), minor],
    name: `${online ? "saas~" : ""}${major}.${minor}`,
    edition: parts.at(-1) === "e" || String(info.server_version).includes("+e") ? "enterprise" : "community",
    deployment: online ? "online" : host.endsWith(".odoo.com") ? "odoo.com" : "self-hosted",
  };
}
