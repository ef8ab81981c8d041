import { Failure } from "../../failure.ts";
import type { JsonObject } from "../../json.ts";
import type { Model } from "../model.ts";
import { ACTS_AT_ONCE, ONLY_OPENS_WIZARD } from "./known.ts";
import { afterReturn } from "./returns.ts";

/**
 * Whether a button opens a wizard shows only once it is pressed. By then it has done its work without the values,
 * such as receiving ten where the caller said six.
 */
export async function refuseMisplaced(model: Model, method: string, label: string, values: JsonObject): Promise<void> {
  const names = Object.keys(values);
  if (names.length === 0 || ONLY_OPENS_WIZARD.includes(method)) return;
  const instead = afterReturn(model, method);
  if (instead) {
    const message = `values only answers a wizard, and ${label} opens none on Odoo ${model.odoo.version.name}. Nothing was pressed.`;
    throw new Failure("invalid", message, `Press it without values. ${instead}`);
  }
  const wizards = ACTS_AT_ONCE[`${model.name} ${method}`];
  const { form } = await model.views();
  const listOf = (name: string) => form.fields.find(({ lines }) => lines?.some((line) => line.name === name))?.name;
  const misplaced = wizards ? await inNoneOf(model, wizards, names) : names;
  if (wizards ? misplaced.length === 0 : !names.every((name) => model.find(name) || listOf(name))) return;

  const [first = ""] = misplaced;
  const write =
    model.name === "stock.picking" && misplaced.some((name) => /quantit|qty|^move_/.test(name))
      ? `Write the quantities first with odoo_write ${await quantitiesOf(model)}`
      : model.find(first)
        ? `Write ${misplaced.length > 1 ? "them" : "it"} first with odoo_write`
        : listOf(first)
          ? `Write it first with odoo_write ${listOf(first)}: [{id, ${first}}]`
          : "Write what belongs on the record first with odoo_write";
  const ifUnknown = `If ${label} opens a dialog that asks for this, press it without values and answer needs_input. If not: `;
  throw new Failure(
    "invalid",
    `values only answers a wizard, and ${label} is not known to ask for ${misplaced.join(", ")}. Nothing was pressed.`,
    wizards
      ? `${write}, then press ${label} without values. If it opens a wizard, you get needs_input to answer.`
      : `${ifUnknown}${write}, then press it.`,
  );
}

async function inNoneOf({ odoo }: Model, wizards: string[], names: string[]): Promise<string[]> {
  let left = names;
  for (const name of wizards.filter((wizard) => odoo.mayRead(wizard))) {
    odoo.guard.follow(name);
    const wizard = await odoo.find(name);
    left = left.filter((own) => !wizard?.find(own));
  }
  return left;
}

async function quantitiesOf(transfers: Model): Promise<string> {
  const moves = await transfers.field("move_ids");
  const quantity = (await transfers.related(moves)).find("quantity") ? "quantity" : "quantity_done";
  return `move_ids: [{id, ${quantity}}]`;
}
