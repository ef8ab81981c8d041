import { isObject, type JsonObject } from "../json.ts";
import type { Term } from "../records/legend.ts";
import type { ShownRecord, ShownValue } from "../records/plan.ts";
import { Message } from "./message.tsx";
import { asDrawn } from "./widgets.ts";

const EDITS: Record<string, string> = {
  create: "Add",
  update: "Change",
  delete: "Delete",
  add: "Link",
  remove: "Unlink",
  set: "Replace all with",
};
const AMOUNT = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 10 });
const MOMENT = /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d:\d\d)(Z|[+-]\d\d:\d\d)$/;

/** Shows all of every value: a person must not approve what the page left out. */
export function RecordCard({ record, legend }: { record: ShownRecord; legend: Term[] }) {
  const { id, name, link } = record;
  const termOf = (value: ShownValue) =>
    legend.find(({ field, label }) => field === value.field && label === value.label);
  const values = worthShowing(record.values).map((value) => (id || !termOf(value) ? value : asDrawn(value)));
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
            <Value value={value} term={termOf(value)} />
          ))}
        </dl>
      )}
      {values.map(
        (value) =>
          isEditList(value.new) && (
            <>
              <p class="soft">
                {value.label}
                {value.old !== undefined && <small> · now: {readable(value.old, undefined, ", ")}</small>}
              </p>
              <Edits edits={value.new} term={termOf(value)} />
            </>
          ),
      )}
    </section>
  );
}

/** Values with no new side only help to recognize a record. There, a currency belongs to the total, and a blank says nothing. */
function worthShowing(values: ShownValue[]): ShownValue[] {
  const currency = values.find((value) => value.field === "currency_id" && !("new" in value));
  return values.flatMap((value) => {
    if ("new" in value) return value;
    if (value === currency || value.old === null) return [];
    if (value.field !== "amount_total" || typeof value.old !== "number" || !isNamed(currency?.old)) return value;
    return { ...value, old: `${AMOUNT.format(value.old)} ${currency.old[1]}` };
  });
}

function Value({ value, term }: { value: ShownValue; term?: Term }) {
  return (
    <>
      <dt>{value.label}</dt>
      <dd>
        {"old" in value && "new" in value ? (
          <>
            <del>{readable(value.old, term)}</del>
            <ins>{readable(value.new, term)}</ins>
          </>
        ) : value.isMarkdown ? (
          <Message markdown={String(value.new)} />
        ) : (
          readable(value.new ?? value.old, term)
        )}
      </dd>
    </>
  );
}

/** What happens to the lines or links of a record, one item each. */
function Edits({ edits, term }: { edits: JsonObject[]; term?: Term }) {
  return (
    <ul>
      {edits.map(({ values, old, ...edit }) => {
        const [action = "", subject] = Object.entries(edit)[0] ?? [];
        const fields = isObject(subject) ? subject : values;
        return (
          <li>
            <strong>{EDITS[action]}</strong> {!isObject(subject) && readable(subject, undefined, ", ")}
            {Object.entries(fields ?? {}).map(([name, value]) => {
              const own = lineTerm(term, name);
              return (
                <div>
                  <span class="soft">{own?.label ?? name}:</span>{" "}
                  {isEditList(value) ? <Edits edits={value} term={own} /> : readable(value, own, ", ")}
                  {isObject(old) && name in old && <small> (was {readable(old[name], own, ", ")})</small>}
                </div>
              );
            })}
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

function lineTerm(term: Term | undefined, name: string): Term | undefined {
  return term?.lines?.find(({ field }) => field === name);
}

function readable(value: unknown, term?: Term, separator = "\n"): string {
  const choice = term?.choices?.find(([key]) => key === value);
  if (choice) return choice[1];
  if (value === null || value === undefined || (Array.isArray(value) && value.length === 0)) return "(empty)";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "string") return value.replace(MOMENT, "$1 $2 $3");
  if (isNamed(value)) return `${value[1]} (#${value[0]})`;
  const inner = (item: unknown, own?: Term) => {
    const text = readable(item, own, ", ");
    if (isObject(item)) return `{${text}}`;
    return Array.isArray(item) && item.length > 0 && !isNamed(item) ? `[${text}]` : text;
  };
  if (Array.isArray(value)) return value.map((item) => inner(item, term)).join(separator);
  if (!isObject(value)) return String(value);
  return Object.entries(value)
    .map(([key, item]) => `${lineTerm(term, key)?.label ?? key}: ${inner(item, lineTerm(term, key))}`)
    .join(separator);
}

function isNamed(value: unknown): value is [number, string] {
  return Array.isArray(value) && value.length === 2 && typeof value[0] === "number" && typeof value[1] === "string";
}
