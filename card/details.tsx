import { formatter, label } from "./format.ts";
import { type Fields, isFields, isTable } from "./result.ts";
import { TableView } from "./table.tsx";

/** Any object, as names and values and then its tables, so that a result of a new shape loses nothing. */
export function Details({ fields }: { fields: Fields }) {
  const entries = Object.entries(fields).filter(([, value]) => !isFields(value) || Object.keys(value).length > 0);
  const values = entries.filter(([, value]) => !isTable(value));
  return (
    <>
      {values.length > 0 && (
        <dl>
          {values.map(([name, value]) => (
            <div class={isNested(value) ? "nested" : undefined}>
              <dt title={name}>{label(name)}</dt>
              <dd>
                {isNested(value)
                  ? [value].flat().map((part) => <Details fields={part} />)
                  : formatter(name, [value])(value)}
              </dd>
            </div>
          ))}
        </dl>
      )}
      {entries.map(
        ([name, value]) =>
          isTable(value) && (
            <>
              <h2>{label(name)}</h2>
              <TableView table={value} name={label(name)} />
            </>
          ),
      )}
    </>
  );
}

function isNested(value: unknown): value is Fields | Fields[] {
  return isFields(value) || (Array.isArray(value) && value.length > 0 && value.every(isFields));
}
