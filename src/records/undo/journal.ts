import type { JsonObject } from "../../json.ts";

/** Values as `write` takes them, but for a many2many, which is its sorted ids. */
export type Stored = JsonObject;

export type FieldChange = { id: number; before: Stored; after: Stored };

/** What a change did to the lines of one one2many. */
export type LineChanges = { added: { id: number; after: Stored }[]; updated: FieldChange[]; removed: Stored[] };

/** `context` holds the language and company that the values belong to. */
type Common = { model: string; id: number; name: string; context: JsonObject };

/** What it takes to reverse a change to one record. */
export type Reversal =
  | (Common & { kind: "created"; stamp: string })
  | (Common &
      FieldChange & {
        kind: "changed";
        lines: Record<string, LineChanges>;
        /** Its lines were moved, not made or deleted. */
        relinked?: boolean;
      });

export type Changed = Extract<Reversal, { kind: "changed" }>;

export type PastChange = {
  status: string;
  tool: string;
  model: string;
  ids: number[];
  summary: string;
  reversals: Reversal[];
};
