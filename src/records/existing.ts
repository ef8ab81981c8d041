import type { Model } from "./model.ts";

/** Which of these records are still there for this user, archived or not. */
export async function stillThere(model: Model, ids: number[]): Promise<Set<number>> {
  return new Set(
    await model.read<number[]>("search", { args: [[["id", "in", ids]]], context: { active_test: false } }),
  );
}
