import { Parser } from "htmlparser2";
import { isObject, parseJson } from "../json.ts";
import type { ViewCondition } from "./conditions.ts";

type BoundAction = { id: number; name: string; type?: string; sequence?: number };

export type RawView = {
  arch: string;
  toolbar?: { print?: { id: number; name: string }[]; action?: BoundAction[] };
  /** Before Odoo 16, an embedded list comes here instead of inside `arch`. */
  fields?: Record<string, { views?: { tree?: RawView } }>;
};

export type ViewField = {
  name: string;
  /** Never shown, or shown only when the user switches the column on. */
  hidden: boolean;
  invisible: ViewCondition[];
  required: ViewCondition[];
  readonly: ViewCondition[];
  /** A Python expression. */
  context?: string;
  /** The embedded list of a one2many. */
  lines?: ViewField[];
};

export type ViewButton = {
  name: string;
  label: string;
  type: "object" | "action";
  inHeader: boolean;
  /** Only a dialog has a footer. */
  inFooter: boolean;
  primary: boolean;
  /** A Python expression. */
  context?: string;
  /** It is hidden on a record for which any of these holds. */
  invisible: ViewCondition[];
};

export type MenuEntry = { id: number; label: string; isServerAction: boolean };

/** `menu` is the view's Action menu. */
export type Layout = { fields: ViewField[]; buttons: ViewButton[]; menu?: MenuEntry[] };

export type Views = {
  list: Layout;
  form: Layout;
  reports: { id: number; name: string }[];
  /** Over XML-RPC, Odoo 14 can send its views only to an administrator. */
  unavailable?: boolean;
};

type Frame = { tag: string; invisible: ViewCondition[]; field?: ViewField };

/** The fields and buttons of a view's own model, in the order the user sees them. */
export function parseLayout(view: RawView | undefined): Layout {
  const layout: Layout = { fields: [], buttons: [], menu: view?.toolbar?.action?.map(toMenuEntry) };
  const open: Frame[] = [];
  const onopentag = (tag: string, attributes: Record<string, string>) => {
    const { name, type, string, title, optional, context } = attributes;
    const invisible = [...(open.at(-1)?.invisible ?? []), ...conditionOf(attributes, "invisible")];
    const hidden = [...invisible, ...conditionOf(attributes, "column_invisible")].includes(true);
    // Inside a field or a groupby, names belong to the related model.
    const owners = open.filter((frame) => frame.tag === "field" || frame.tag === "groupby");
    const frame: Frame = { tag, invisible };
    if (tag === "field" && name) {
      const apart = view?.fields?.[name]?.views?.tree;
      const [required, readonly] = [conditionOf(attributes, "required"), conditionOf(attributes, "readonly")];
      frame.field = {
        name,
        hidden: hidden || optional === "hide",
        invisible,
        required,
        readonly,
        context,
        lines: apart && parseLayout(apart).fields,
      };
      const parent = owners.length === 1 ? owners[0]?.field : undefined;
      if (owners.length === 0) layout.fields.push(frame.field);
      else if (parent && isInEmbeddedList(open)) parent.lines = [...(parent.lines ?? []), frame.field];
    }
    const isUsable = !hidden && !attributes.disabled && !attributes.special;
    if (tag === "button" && name && isUsable && owners.length === 0 && (type === "object" || type === "action")) {
      const inFooter = open.some((outer) => outer.tag === "footer");
      const inHeader = inFooter || open.some((outer) => outer.tag === "header");
      const primary = /\b(btn-primary|oe_highlight)\b/.test(attributes.class ?? "");
      layout.buttons.push({
        name,
        type,
        label: string ?? title ?? "",
        inHeader,
        inFooter,
        primary,
        context,
        invisible,
      });
    }
    open.push(frame);
  };
  new Parser({ onopentag, onclosetag: () => void open.pop() }, { xmlMode: true }).end(view?.arch ?? "");
  return layout;
}

/** Later versions leave the type out. Of all actions, only a server action has a sequence. */
function toMenuEntry({ id, name, type, sequence }: BoundAction): MenuEntry {
  return { id, label: name, isServerAction: type ? type === "ir.actions.server" : sequence !== undefined };
}

function isInEmbeddedList(open: Frame[]): boolean {
  const view = open[open.findIndex((frame) => frame.tag === "field") + 1];
  return view?.tag === "list" || view?.tag === "tree";
}

/** Before Odoo 17 conditions are compiled into `modifiers`, which also hides what the user's groups exclude. */
function conditionOf(attributes: Record<string, string>, name: string): ViewCondition[] {
  const modifiers = attributes.modifiers ? parseJson(attributes.modifiers) : undefined;
  const condition = (isObject(modifiers) ? modifiers[name] : attributes[name]) as ViewCondition | undefined;
  if (/^(1|true)$/i.test(String(condition))) return [true];
  return condition && !/^(0|false)$/i.test(String(condition)) ? [condition] : [];
}
