import { host } from "./host.ts";
import { isFields, isNamed } from "./result.ts";

const MOMENT = /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d):\d\d[+-]\d\d:\d\d$/;
const IDENTIFIER = /(^|[._])ids?$/;

/** `partner_id.country_id` reads "Partner › Country", and `amount_total:sum` "Amount total (sum)". */
export function label(name: string): string {
  const [path = "", how] = name.split(":");
  const words = (part: string) => part.replace(/^(__|x_(studio_)?)|_ids?$/g, "").replaceAll("_", " ");
  const parts = path.split(".").map((part) => words(part).replace(/^./, (first) => first.toUpperCase()));
  return parts.join(" › ") + (how ? ` (${words(how)})` : "");
}

/** Writes the values of one field alike: where one has decimals, all get two or more, so that they line up. */
export function formatter(name: string, values: unknown[]): (value: unknown) => string {
  const hasDecimals = values.some((value) => typeof value === "number" && !Number.isInteger(value));
  const numbers = new Intl.NumberFormat(locale(), {
    minimumFractionDigits: hasDecimals ? 2 : 0,
    maximumFractionDigits: 20,
    useGrouping: !IDENTIFIER.test(name),
  });
  return function text(value): string {
    if (value === null || value === undefined) return "–";
    if (typeof value === "boolean") return value ? "Yes" : "No";
    // An average is the one number with more decimals than Odoo's own screens show.
    if (typeof value === "number") return numbers.format(name.endsWith(":avg") ? shorten(value) : value);
    if (isNamed(value)) return value[1];
    if (Array.isArray(value)) return value.map(text).join(", ") || "–";
    if (isFields(value)) return JSON.stringify(value);
    // The time is already in the user's Odoo zone, which the browser's may not be.
    return String(value).replace(MOMENT, "$1 $2");
  };
}

function shorten(number: number): number {
  return Number(Math.abs(number) < 1 ? number.toPrecision(3) : number.toFixed(2));
}

export function localTime(moment: string): string {
  const { timeZone } = host.getHostContext() ?? {};
  return new Date(moment).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short", timeZone });
}

function locale(): string | undefined {
  return host.getHostContext()?.locale;
}
