import { Parser } from "htmlparser2";
import { isObject, parseJson } from "../json.ts";

export type ViewField = {
  name: string;
  /** Never shown, or shown only when the user switches the column on. */
  hidden: boolean;
  /** The embedded list of a one2many. */
  lines?: ViewField[];
};

export type ViewButton = { name: string; label: string; type: "object" | "action"; inHeader: boolean };

export type Layout = { fields: ViewField[]; buttons: ViewButton[] };

export type Views = { list: Layout; form: Layout; reports: { id: number; name: string }[] };

type Frame = { tag: string; hidden: boolean; field?: ViewField };

/** The fields and buttons of a view's own model, in the order the user sees them. */
export function parseLayout(arch: string): Layout {
  const layout: Layout = { fields: [], buttons: [] };
  const open: Frame[] = [];
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        const { name, type, string, title, optional } = attributes;
        const hidden = Boolean(open.at(-1)?.hidden) || isAlwaysHidden(attributes);
        // Inside a field or a groupby, names belong to the related model.
        const owners = open.filter((frame) => frame.tag === "field" || frame.tag === "groupby");
        const frame: Frame = { tag, hidden };
        if (tag === "field" && name) {
          frame.field = { name, hidden: hidden || optional === "hide" };
          const parent = owners.length === 1 ? owners[0]?.field : undefined;
          if (owners.length === 0) layout.fields.push(frame.field);
          else if (parent && isInEmbeddedList(open)) parent.lines = [...(parent.lines ?? []), frame.field];
        }
        if (tag === "button" && name && !hidden && owners.length === 0 && (type === "object" || type === "action")) {
          const inHeader = open.some((outer) => outer.tag === "header" || outer.tag === "footer");
          layout.buttons.push({ name, type, label: string ?? title ?? "", inHeader });
        }
        open.push(frame);
      },
      onclosetag: () => void open.pop(),
    },
    { xmlMode: true },
  );
  parser.end(arch);
  return layout;
}

function isInEmbeddedList(open: Frame[]): boolean {
  const view = open[open.findIndex((frame) => frame.tag === "field") + 1];
  return view?.tag === "list" || view?.tag === "tree";
}

/** Before Odoo 17 the attributes are compiled into `modifiers`, which also hides what the user's groups exclude. */
function isAlwaysHidden({ invisible, column_invisible, modifiers }: Record<string, string>): boolean {
  const compiled = modifiers ? parseJson(modifiers) : undefined;
  const conditions = isObject(compiled) ? [compiled.invisible, compiled.column_invisible] : [];
  return [invisible, column_invisible, ...conditions].some((value) => /^(1|true)$/i.test(String(value)));
}
