import { type Cell, isBlank } from "../../files/formats/table.ts";
import type { Model } from "../model.ts";
import type { Mapped } from "./columns.ts";
import { fold } from "./headings.ts";
import { NAME_PARTS } from "./spellings.ts";

type Role = keyof typeof NAME_PARTS;

const ROLES = Object.keys(NAME_PARTS) as Role[];
/** Alone these are the whole name. Joined to another column, they are the family's. */
const WHOLE_OR_FAMILY = ["name", "nom"];

export function roleOf({ heading, field }: Mapped): Role | undefined {
  if (field.name !== "name") return undefined;
  return ROLES.find((role) => NAME_PARTS[role].split(", ").map(fold).includes(fold(heading)));
}

function rolesOf(parts: Mapped[]): (Role | undefined)[] {
  const isFamily = ({ heading }: Mapped) =>
    parts.some((part) => roleOf(part) === "given") && WHOLE_OR_FAMILY.includes(fold(heading));
  return parts.map((part) => roleOf(part) ?? (isFamily(part) ? "family" : undefined));
}

export function makeWholeName(parts: Mapped[]): boolean {
  const roles = rolesOf(parts);
  return roles.includes("given") && roles.includes("family");
}

/** The parts of a name change places among themselves. Any other column, such as a title, keeps its own. */
export function inSpokenOrder(parts: Mapped[]): Mapped[] {
  const roles = rolesOf(parts);
  const spoken = ROLES.flatMap((role) => parts.filter((_, index) => roles[index] === role)).values();
  return parts.map((part, index) => (roles[index] && spoken.next().value) || part);
}

/** Where these columns are parts of a person's name, a test for the rows that do not give all of it. */
export function partialNameTest(model: Model, parts: Mapped[]): Mapped["isPartial"] {
  const roles = rolesOf(parts);
  const isJoinedContact = model.name === "res.partner" && parts[0]?.field.name === "name" && parts.length > 1;
  if (!isJoinedContact && !roles.some(Boolean)) return undefined;
  const isWhole = makeWholeName(parts);
  const needed = parts.filter((_, index) => roles[index] !== "middle" && (roles[index] || !isWhole));
  return (cells: Cell[]) => needed.length < 2 || needed.some(({ index }) => isBlank(cells[index] ?? null));
}

/** Whether the name has every word of the part. */
export function hasPart(name: string, part: string): boolean {
  const wordsOf = (text: string) => text.split(/[\s,]+/).map(fold);
  const words = new Set(wordsOf(name));
  return wordsOf(part).every((word) => words.has(word));
}
