import type { JsonObject } from "../../json.ts";
import type { Row } from "../../odoo/session.ts";
import type { Model } from "../model.ts";
import type { Plan } from "../plan.ts";
import { readFields } from "../read-fields.ts";
import { presentFields } from "../undo/snapshot.ts";

/** From saas~19.3 Return opens no wizard: it makes a draft of nothing, whose moves are then filled in. */
const RETURN = "action_return";
/** These set the quantities of that draft's moves, and leave the transfer itself as it is. */
const FILL_IN = ["action_return_all", "action_clear_return"];
const DEMAND = "product_uom_qty";

/** What is left to do, where `method` makes such a draft. */
export function afterReturn(model: Model, method: string | undefined): string | undefined {
  if (model.name !== "stock.picking" || method !== RETURN) return undefined;
  return `Return makes a draft transfer with quantities of 0. On that one, write move_ids: [{id, ${DEMAND}}] with odoo_write or press Return All, and then Validate.`;
}

/** The moves that a press is about to fill in, if it is such a press. */
export async function movesToFill(model: Model, calls: Plan["calls"], transfers: Row[]): Promise<Row[]> {
  if (model.name !== "stock.picking" || !calls.some(({ method }) => FILL_IN.includes(method))) return [];
  const ids = transfers.flatMap(({ move_ids }) => (move_ids ?? []) as number[]);
  return readDemand(await movesOf(model), ids);
}

/** Those of them whose quantity is another now. */
export async function filledMoves(model: Model, before: Row[]): Promise<JsonObject[] | undefined> {
  if (before.length === 0) return undefined;
  const moves = await movesOf(model);
  const old = new Map(before.map((row) => [row.id, row]));
  const changed = (await readDemand(moves, [...old.keys()])).filter((row) => row[DEMAND] !== old.get(row.id)?.[DEMAND]);
  const lines = changed.map((row) => ({
    id: row.id,
    ...presentFields(moves, row, ["product_id"]),
    old: presentFields(moves, old.get(row.id), [DEMAND]),
    new: presentFields(moves, row, [DEMAND]),
  }));
  return lines.length > 0 ? lines : undefined;
}

async function movesOf(transfers: Model): Promise<Model> {
  return transfers.related(await transfers.field("move_ids"));
}

function readDemand(moves: Model, ids: number[]): Promise<Row[]> {
  return readFields(moves, ids, [moves.find("product_id"), moves.find(DEMAND)]);
}
