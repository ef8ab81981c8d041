import { quote } from "../../json.ts";
import { findDuplicates } from "../duplicates.ts";
import type { Model } from "../model.ts";
import type { Entry } from "./entry.ts";
import type { Source } from "./source.ts";

const EMAIL_FIELDS = ["email", "email_from", "work_email", "private_email"];
const ADDRESS = /^[^\s@]+@[^\s@.]+(\.[^\s@.]+)+$/;
const SHOWN_LINES = 3;

/** How many there are of a kind, their first lines, and a word on the very first. */
type Cases = { count: number; lines: number[]; first?: string };

/** What Odoo accepts, though it is probably a mistake. `key` is a column that would find the first duplicate. */
export type Doubts = { duplicates: Cases; emails: Cases; isCut: boolean; key?: string };

export function noDoubts(): Doubts {
  return { duplicates: { count: 0, lines: [] }, emails: { count: 0, lines: [] }, isCut: false };
}

export async function addDoubts(model: Model, source: Source, earlier: Doubts, entries: Entry[]): Promise<Doubts> {
  const doubts = structuredClone(earlier);
  const unkeyed = source.keyColumns.length > 0 ? [] : entries;
  const { duplicates, isCut } = await findDuplicates(
    model,
    unkeyed.map(({ given }) => given),
  );
  doubts.isCut ||= isCut;
  for (const [index, { line }] of unkeyed.entries()) {
    const duplicate = duplicates[index];
    if (!duplicate) continue;
    const heading = source.columns.find(({ field }) => field.name === duplicate.field)?.heading;
    doubts.key ??= heading;
    add(doubts.duplicates, line, `id ${duplicate.id}`);
  }
  const columns = source.columns.filter(({ field }) => field.type === "char" && EMAIL_FIELDS.includes(field.name));
  for (const { line, given } of entries) {
    for (const text of columns.map(({ field }) => given[field.name]))
      if (typeof text === "string" && !isEmail(text)) add(doubts.emails, line, quote(text));
  }
  return doubts;
}

export function noteDoubts(model: Model, { duplicates, emails, isCut, key }: Doubts): void {
  const { notes } = model.odoo;
  if (duplicates.count > 0) {
    const rows =
      duplicates.count === 1 ? "1 row matches an existing record" : `${duplicates.count} rows match existing records`;
    const fix = `To update, not duplicate, pass key: ${quote(key)} (odoo_undo first, if imported).`;
    notes.add(`${isCut ? "At least " : ""}${rows}: ${listed(duplicates)}. ${fix}`);
  }
  if (emails.count > 0)
    notes.add(`${emails.count === 1 ? "1 email is" : `${emails.count} emails are`} no address: ${listed(emails)}.`);
}

/** Odoo also takes several addresses in one field, and `Name <address>`. */
function isEmail(text: string): boolean {
  const addresses = text.match(/(?<=<)[^<>]*(?=>)/g) ?? text.split(/[,;]/).filter((part) => part.trim());
  return addresses.length > 0 && addresses.every((address) => ADDRESS.test(address.trim()));
}

function add(cases: Cases, line: number, about: string): void {
  cases.first ??= about;
  if (++cases.count <= SHOWN_LINES) cases.lines.push(line);
}

function listed({ count, lines: [line, ...others], first }: Cases): string {
  return [`line ${line} (${first})`, ...others, ...(count > SHOWN_LINES ? ["…"] : [])].join(", ");
}
