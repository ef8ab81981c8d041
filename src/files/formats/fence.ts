/** What follows the marks is a label such as `csv`, unless it has a separator: then it is the table's first line. */
const OPENING = /^\s*(`{3,}|~{3,})(?:[^`~,;|\t\r\n]*\r?\n)?/;
export const FENCE_LINE = /^```+[\w/ ]*$/;

/** A model may hand a table over as it would show it in a chat, inside a Markdown code fence. */
export async function* unfenced(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let opening: RegExpExecArray | null | undefined;
  // The closing marks may lie across the last two pieces.
  const held: string[] = [];
  for await (const piece of pieces) {
    if (opening === undefined) {
      opening = OPENING.exec(piece);
      held.push(piece.slice(opening?.[0].length));
    } else held.push(piece);
    yield* held.splice(0, opening ? held.length - 2 : held.length);
  }
  const marks = opening?.[1];
  if (marks) yield withoutClosing(held.join(""), marks);
}

function withoutClosing(text: string, marks: string): string {
  const trimmed = text.trimEnd();
  if (!trimmed.endsWith(marks)) return text;
  let end = trimmed.length;
  while (trimmed[end - 1] === marks[0]) end--;
  return trimmed.slice(0, end);
}
