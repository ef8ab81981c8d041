// The shapes of the gateway's results, as far as the card tells them apart.
export type Fields = Record<string, unknown>;

export type Table = Fields & { columns: string[]; rows: unknown[][]; total?: number };

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isTable(value: unknown): value is Table {
  return (
    isFields(value) && Array.isArray(value.columns) && Array.isArray(value.rows) && value.rows.every(Array.isArray)
  );
}

/** A related record comes as its id and its name. */
export function isNamed(value: unknown): value is [number, string] {
  return Array.isArray(value) && value.length === 2 && typeof value[0] === "number" && typeof value[1] === "string";
}

export function notesOf({ notes }: Fields): string[] {
  return Array.isArray(notes) ? notes.map(String) : [];
}

export function without(fields: Fields, ...keys: string[]): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key)));
}

export function recordUrl(link: unknown, id: unknown): string | undefined {
  return typeof link === "string" && typeof id === "number" ? link.replace("{id}", String(id)) : undefined;
}

/** A host may put a sentence of its own in place of the result, such as when the call timed out. */
export function parseResult(text: string): Fields | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isFields(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
