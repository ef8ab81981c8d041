import initial from "../../migrations/object/0001_initial.sql";
import { Failure } from "../failure.ts";

const MIGRATIONS = [initial];

/** Brings an object's tables up to date, all or nothing. */
export function migrate(storage: DurableObjectStorage): void {
  const applied = storage.kv.get<number>("format") ?? 0;
  if (applied > MIGRATIONS.length) {
    throw new Failure("unavailable", "This team's data was written by a newer release.", "Deploy that release again.");
  }
  if (applied === MIGRATIONS.length) return;
  storage.transactionSync(() => {
    for (const migration of MIGRATIONS.slice(applied)) storage.sql.exec(migration);
    storage.kv.put("format", MIGRATIONS.length);
  });
}
