import type { Row } from "../../odoo/session.ts";
import { rowsLike } from "../by-field.ts";
import type { Model } from "../model.ts";

/** Without what pasting from a web page, or a spreadsheet's autocorrection, does to a text unseen. */
export function asTyped(text: string): string {
  return text
    .normalize()
    .replace(/\p{Zs}/gu, " ")
    .replace(/[‘’]/g, "'")
    .replace(/[‐‑–]/g, "-");
}

/** The records whose field may be one of these values, whichever side has such characters. The caller compares. */
export function rowsSpelled(model: Model, field: string, values: unknown[]): Promise<Row[]> {
  const spellings = [
    ...new Set(values.flatMap((value) => (typeof value === "string" ? [value, asTyped(value)] : [value]))),
  ];
  const hasCase = (value: unknown) => String(value).toLowerCase() !== String(value).toUpperCase();
  const patterns = spellings.filter(hasCase).map((text) =>
    String(text)
      .replace(/[\\%_]/g, "\\$&")
      .replace(/[ '-]/g, "_"),
  );
  return rowsLike(model, field, patterns, { exact: spellings.filter((value) => !hasCase(value)) });
}
