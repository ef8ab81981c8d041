import { failedWith } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import type { OdooCall } from "./methods.ts";
import { parseLiteral } from "./python-literal.ts";

type Send = <T>(call: OdooCall) => Promise<T>;

/**
 * The answer to `load_views`, less its toolbar, where XML-RPC cannot carry it because it holds None. A window action
 * shows any view as Python text in `search_view`, and `onchange` computes that for an action that is never saved.
 * Only an administrator may look a view up, so anyone else gets `failure`.
 */
export async function loadViewsAsText({ model, args, context }: OdooCall, send: Send, failure: unknown) {
  const fields_views: JsonObject = {};
  for (const [given, type] of (args?.[0] ?? []) as [number | false, string][]) {
    const id =
      given ||
      (await send<number | false>({ model: "ir.ui.view", method: "default_view", args: [model, type] }).catch(
        (error: unknown) => {
          throw failedWith(error, "access") ? failure : error;
        },
      ));
    if (!id) continue;
    const { value } = await send<{ value: { search_view: string } }>({
      model: "ir.actions.act_window",
      method: "onchange",
      ids: [],
      args: [{}, [], { res_model: "", search_view_id: "", search_view: "" }],
      context: { ...context, default_res_model: model, default_search_view_id: id },
    });
    fields_views[type] = parseLiteral(value.search_view);
  }
  return { fields_views };
}
