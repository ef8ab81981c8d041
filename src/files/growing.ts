import { type Column, createWriter, type Format, type WriterState } from "./formats/write.ts";
import type { Shelf } from "./shelf.ts";

/** A file that a job writes page by page. It is plain data, so the job can go on with it after a restart. */
export type Growing = {
  id: string;
  format: Format;
  columns: Column[];
  parts: number;
  size: number;
  writer?: WriterState;
};

export function startFile(id: string, format: Format, columns: Column[]): Growing {
  return { id, format, columns, parts: 0, size: 0 };
}

/** A page that is written twice takes the same place. */
export async function append(files: Shelf, file: Growing, rows: unknown[][], isLast = false): Promise<Growing> {
  const writer = createWriter(file.format, file.columns, file.writer);
  const size = await files.putPart(file.id, String(file.parts), [
    ...writer.write(rows),
    ...(isLast ? writer.end() : []),
  ]);
  return { ...file, parts: file.parts + 1, size: file.size + size, writer: writer.state() };
}

/** Gives the link. */
export function publish(files: Shelf, { id, format, parts, size }: Growing, stem: string): string {
  return files.publish(id, {
    name: `${stem}.${format}`,
    size,
    parts: Array.from({ length: parts }, (_, index) => String(index)),
  });
}
