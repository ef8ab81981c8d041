import type { Shelf } from "../../files/shelf.ts";
import type { Entry } from "./entry.ts";

/**
 * The fields that the survey found edited, by the line of each row that has a record. Only these are written: once a
 * company has its new address, Odoo gives it to its people, whose untouched cells would otherwise put the old one back.
 */
export type Edits = Map<number, string[]>;

/** A page of the survey, by the index of its first row and of the one after its last. */
export type Page = [start: number, end: number];

/** Gives the page, unless it has nothing to keep. */
export async function keepEdits(files: Shelf, jobId: string, start: number, entries: Entry[]): Promise<Page[]> {
  const edits = entries.filter(({ record }) => record).map(({ line, given }) => [line, Object.keys(given)]);
  if (edits.length === 0) return [];
  await files.putPart(jobId, `edits-${start}`, [new TextEncoder().encode(JSON.stringify(edits))]);
  return [[start, start + entries.length]];
}

export async function editsWithin(files: Shelf, jobId: string, pages: Page[], [from, to]: Page): Promise<Edits> {
  const edits: [number, string[]][] = [];
  for (const [start] of pages.filter(([start, end]) => start < to && end > from))
    edits.push(...JSON.parse(new TextDecoder().decode(await files.getPart(jobId, `edits-${start}`))));
  return new Map(edits);
}
