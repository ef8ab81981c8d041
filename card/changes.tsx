import { formatter, label } from "./format.ts";
import { type Fields, isFields, without } from "./result.ts";
import { TableView } from "./table.tsx";

type Change = { name: unknown; old: Fields; new: Fields };

export function areChanges(value: unknown): value is Change[] {
  const isChange = (item: unknown) =>
    isFields(item) &&
    isFields(item.old) &&
    isFields(item.new) &&
    Object.keys(without(item, "id", "name", "old", "new")).length === 0;
  return Array.isArray(value) && value.length > 0 && value.every(isChange);
}

export function Changes({ changes }: { changes: Change[] }) {
  const rows = changes.flatMap((change) =>
    Object.keys({ ...change.old, ...change.new }).map((field) => {
      const values = [change.old[field], change.new[field]];
      return [change.name, label(field), ...values.map(formatter(field, values))];
    }),
  );
  return <TableView table={{ columns: ["record", "field", "old", "new"], rows }} name="Changes" />;
}
