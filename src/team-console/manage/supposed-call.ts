import { failedWith } from "../../failure.ts";
import { ATTACHMENT } from "../../guard/attachments.ts";
import { inspectCall } from "../../guard/calls.ts";
import { inspectChange, inspectValues } from "../../guard/changes.ts";
import { Inspection, type Look } from "../../guard/inspection.ts";
import { inspectPath } from "../../guard/paths.ts";
import { existing, fresh, UNKNOWN_VALUE } from "../../guard/target.ts";
import type { JsonObject } from "../../json.ts";
import { type Field, fieldOf } from "../../odoo/schema.ts";
import type { Row } from "../../odoo/session.ts";
import { decideBulk } from "../../policy/decide.ts";
import type { Operation } from "../../policy/document.ts";
import { refuse, type Verdict } from "../../policy/verdict.ts";

/** No record has it. */
const SOME_ID = -1;

/** A call on one record that is not named. `model` is the name that this Odoo has. */
export type SupposedCall = {
  model: string;
  operations: Operation[];
  field?: Field;
  method?: string;
  kwargs?: JsonObject;
  /** The record and the value meet every condition that the guard looks for. Otherwise they meet none. */
  atWorst?: boolean;
};

/** The guard's own inspection, which is told about the records instead of reading any. */
class Supposition extends Inspection {
  readonly #atWorst: boolean;

  constructor(look: Look, atWorst: boolean) {
    super(look);
    this.#atWorst = atWorst;
  }

  override async exists(): Promise<boolean> {
    return this.#atWorst;
  }

  override async lookUp(model: string, _domain: unknown[], fields: string[]): Promise<Row[]> {
    if (!this.#atWorst) return [];
    const schema = await this.schema(model);
    const links = fields.map((name) => [name, someIds(fieldOf(schema, name)?.relation)]);
    return [{ id: SOME_ID, ...Object.fromEntries(links) }];
  }
}

/** The guard would read an attachment, to judge the record that it belongs to. */
function someIds(model?: string): number[] {
  return model === ATTACHMENT ? [] : [SOME_ID];
}

/** Why the guard would refuse or hold the call, if it would. */
export async function guardVerdict(look: Look, call: SupposedCall): Promise<Verdict | undefined> {
  const inspection = new Supposition(look, Boolean(call.atWorst));
  const refused = await refusalBy(async () => {
    for (const operation of call.operations) await inspect(inspection, operation, call);
  });
  return refused ?? inspection.holds[0];
}

/** The refusal that a check throws, if it throws one. */
export async function refusalBy(check: () => unknown): Promise<Verdict | undefined> {
  try {
    await check();
    return undefined;
  } catch (error) {
    if (!failedWith(error, "policy")) throw error;
    return refuse(String(error.details.rule), error.message, error.fix);
  }
}

async function inspect(inspection: Inspection, operation: Operation, call: SupposedCall): Promise<void> {
  const { model, field, method, kwargs } = call;
  const ids = someIds(model);
  if (operation === "read") {
    if (field) await inspectPath(inspection, model, [field.name]);
    return;
  }
  if (operation === "call" && method) await inspectCall(inspection, { model, method, ids, kwargs });
  if (operation === "unlink") await inspectChange(inspection, existing(model, ids), operation);
  if (operation === "create" || operation === "write") {
    const target = operation === "create" ? fresh(model) : existing(model, ids);
    await inspectValues(inspection, target, field ? { [field.name]: someValue(model, field, call.atWorst) } : {});
  }
  inspection.note(decideBulk(inspection.policy, 1));
}

/** A list of lines gets one more. */
function someValue(model: string, { type, relation }: Field, atWorst = false): unknown {
  if (type === "one2many") return [[0, 0, {}]];
  if (type === "many2many") return someIds(relation);
  if (type === "many2one" && relation !== ATTACHMENT) return SOME_ID;
  // The guard reads an attachment's own values, and takes only some.
  return model === ATTACHMENT && !atWorst ? false : UNKNOWN_VALUE;
}
