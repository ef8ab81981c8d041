import { Failure } from "../failure.ts";

export function chooseAmong(databases: string[]): string {
  return `Set db to one of: ${databases.slice(0, 20).join(", ")}.`;
}

/** Nothing if Odoo lists the database, or keeps its list private. */
export function unlistedDatabase(db: string, databases: string[] = []): Failure | undefined {
  if (databases.length === 0 || databases.includes(db)) return undefined;
  return new Failure("invalid", `Odoo lists no database named "${db}".`, chooseAmong(databases), { place: "db" });
}
