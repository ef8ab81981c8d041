import { isObject, type JsonObject } from "../json.ts";
import type { ShownRecord, ShownValue } from "../records/plan.ts";

const EDITS: Record<string, string> = {
  create: "Add",
  update: "Change",
  delete: "Delete",
  add: "Link",
  remove: "Unlink",
  set: "Replace all with",
};
const MOMENT = /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d:\d\d)(Z|[+-]\d\d:\d\d)$/;

/** Shows all of every value: a person must not approve what the page left out. */
export function RecordCard({ record: { id, name, link, values } }: { record: ShownRecord }) {
  const plain = values.filter((value) => !isEditList(value.new));
  return (
    <section>
      <h2>
        {link ? (
          <a href={link} rel="noreferrer">
            {name}
          </a>
        ) : (
          name
        )}{" "}
        {id && <small>#{id}</small>}
      </h2>
      {plain.length > 0 && (
        <dl>
          {plain.map((value) => (
            <Value value={value} />
          ))}
        </dl>
      )}
      {values.map(
        ({ label, old, new: edits }) =>
          isEditList(edits) && (
            <>
              <p class="soft">
                {label}
                {old !== undefined && <small> (now: {readable(old, ", ")})</small>}
              </p>
              <Edits edits={edits} />
            </>
          ),
      )}
    </section>
  );
}

function Value({ value }: { value: ShownValue }) {
  return (
    <>
      <dt>{value.label}</dt>
      <dd>
        {"old" in value && "new" in value ? (
          <>
            <del>{readable(value.old)}</del>
            <ins>{readable(value.new)}</ins>
          </>
        ) : (
          readable(value.new ?? value.old)
        )}
      </dd>
    </>
  );
}

/** What happens to the lines or links of a record, one item each. */
function Edits({ edits }: { edits: JsonObject[] }) {
  return (
    <ul>
      {edits.map(({ values, old, ...edit }) => {
        const [action = "", subject] = Object.entries(edit)[0] ?? [];
        const fields = isObject(subject) ? subject : values;
        return (
          <li>
            <strong>{EDITS[action]}</strong> {!isObject(subject) && readable(subject, ", ")}
            {Object.entries(fields ?? {}).map(([name, value]) => (
              <div>
                <span class="soft">{name}:</span> {isEditList(value) ? <Edits edits={value} /> : readable(value, ", ")}
                {isObject(old) && name in old && <small> (was {readable(old[name], ", ")})</small>}
              </div>
            ))}
          </li>
        );
      })}
    </ul>
  );
}

/** A method's raw arguments can look much the same, and must then lose nothing by being shown this way. */
function isEditList(value: unknown): value is JsonObject[] {
  const isEdit = (item: unknown) => {
    if (!isObject(item)) return false;
    const keys = Object.keys(item).sort().join();
    const isUpdate = isNamed(item.update) && isObject(item.values) && /^(old,)?update,values$/.test(keys);
    return isUpdate || Object.hasOwn(EDITS, keys);
  };
  return Array.isArray(value) && value.length > 0 && value.every(isEdit);
}

function readable(value: unknown, separator = "\n"): string {
  if (value === null || value === undefined || (Array.isArray(value) && value.length === 0)) return "(empty)";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "string") return value.replace(MOMENT, "$1 $2 $3");
  if (isNamed(value)) return `${value[1]} (#${value[0]})`;
  const inner = (item: unknown) => {
    const text = readable(item, ", ");
    if (isObject(item)) return `{${text}}`;
    return Array.isArray(item) && item.length > 0 && !isNamed(item) ? `[${text}]` : text;
  };
  if (Array.isArray(value)) return value.map(inner).join(separator);
  if (!isObject(value)) return String(value);
  return Object.entries(value)
    .map(([key, item]) => `${key}: ${inner(item)}`)
    .join(separator);
}

function isNamed(value: unknown): value is [number, string] {
  return Array.isArray(value) && value.length === 2 && typeof value[0] === "number" && typeof value[1] === "string";
}
