/** A row holds 2 MB, and a character can take three bytes. */
const MAX_ROW_CHARACTERS = 600_000;

export function fitsInRow(text: string): boolean {
  return text.length <= MAX_ROW_CHARACTERS;
}
