export type Field = {
  name: string;
  label: string;
  type: string;
  required: boolean;
  readonly: boolean;
  stored: boolean;
  searchable: boolean;
  sortable: boolean;
  groupable: boolean;
  computed?: boolean;
  relation?: string;
  /** For a one2many: the many2one that points back. */
  inverse?: string;
  /** The path that a related field mirrors. */
  related?: string[];
  /** The paths whose values it may show: all that a computed text depends on, and otherwise its namesakes. */
  madeFrom?: string[];
  choices?: [key: string | number, label: string][];
  currencyField?: string;
  aggregator?: string;
  domain?: unknown;
  perCompany?: boolean;
  translated?: boolean;
  /** Before Odoo 17: the states in which a read-only field can be edited. */
  editableIn?: string[];
};

export type Schema = { model: string; fields: Record<string, Field> };

type Description = {
  string?: string;
  type: string;
  required?: boolean;
  readonly?: boolean;
  store?: boolean;
  searchable?: boolean;
  sortable?: boolean;
  groupable?: boolean;
  depends?: string[];
  relation?: string;
  relation_field?: string;
  related?: string | string[];
  selection?: Field["choices"];
  currency_field?: string;
  aggregator?: string | false;
  group_operator?: string | false;
  domain?: unknown;
  company_dependent?: boolean;
  translate?: boolean;
  states?: Record<string, [string, unknown][]>;
};

/** Asking for these alone halves the time of `fields_get`. */
export const FIELD_ATTRIBUTES = (
  "string type required readonly store searchable sortable groupable relation relation_field related selection " +
  "currency_field aggregator group_operator domain company_dependent translate states depends"
).split(" ");

export function toSchema(model: string, reply: unknown): Schema {
  const fields = Object.entries(reply as Record<string, Description>).map(([name, raw]): [string, Field] => {
    const editableIn = Object.entries(raw.states ?? {})
      .filter(([, changes]) => changes.some(([attribute, value]) => attribute === "readonly" && !value))
      .map(([state]) => state);
    const field = {
      name,
      label: raw.string ?? name,
      type: raw.type,
      required: Boolean(raw.required),
      readonly: Boolean(raw.readonly),
      stored: Boolean(raw.store),
      searchable: Boolean(raw.searchable),
      sortable: Boolean(raw.sortable),
      groupable: Boolean(raw.groupable ?? raw.sortable),
      computed: Boolean(raw.depends?.length) || undefined,
      relation: raw.relation || undefined,
      inverse: raw.relation_field || undefined,
      related: mirroredPath(model, raw),
      madeFrom: sourcesOf(name, raw),
      choices: raw.type === "selection" ? raw.selection : undefined,
      currencyField: raw.currency_field || undefined,
      // "sum_currency" converts at today's rate. The gateway keeps currencies apart instead.
      aggregator: (raw.aggregator || raw.group_operator || undefined)?.replace(/_currency$/, ""),
      domain: String(raw.domain ?? "") ? raw.domain : undefined,
      perCompany: raw.company_dependent || undefined,
      translated: raw.translate || undefined,
      editableIn: editableIn.length > 0 ? editableIn : undefined,
    };
    return [name, field];
  });
  return { model, fields: Object.fromEntries(fields) };
}

function mirroredPath(model: string, { related, store, depends = [] }: Description): string[] | undefined {
  if (related) return typeof related === "string" ? related.split(".") : related;
  // From saas~19.4 a user shows and sets its employee's fields, private ones too, without declaring them related.
  const [path = ""] = depends;
  const showsEmployee = model === "res.users" && !store && depends.length === 1 && /^employee_id\.\w+$/.test(path);
  return showsEmployee ? path.split(".") : undefined;
}

function sourcesOf(name: string, { type, store, depends = [] }: Description): string[] | undefined {
  const isText = type === "char" || type === "text";
  const sources = depends.filter((path) => isText || (!store && path.endsWith(`.${name}`)));
  return sources.length > 0 ? sources : undefined;
}

export function fieldOf(schema: Schema, name: string): Field | undefined {
  return Object.hasOwn(schema.fields, name) ? schema.fields[name] : undefined;
}

export function isToMany(field: Field): boolean {
  return field.type === "one2many" || field.type === "many2many";
}

export function isNumeric(field: Field): boolean {
  return ["integer", "float", "monetary", "many2one_reference"].includes(field.type);
}

export function isTemporal(field: Field): boolean {
  return field.type === "date" || field.type === "datetime";
}
