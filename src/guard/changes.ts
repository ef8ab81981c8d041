import { isIdList, isObject, type JsonObject } from "../json.ts";
import { type Field, fieldOf, isToMany } from "../odoo/schema.ts";
import type { Named } from "../odoo/session.ts";
import { decideBulk } from "../policy/decide.ts";
import { ASSIGNMENTS, DELEGATIONS, DRAFT_LINES, MIRRORS, WIZARD_TARGETS } from "../policy/relations.ts";
import { isClosedTier } from "../policy/tiers.ts";
import { refuse, unverifiable } from "../policy/verdict.ts";
import { isWithheld, MASK, withheldVerdict } from "../policy/withheld.ts";
import { ATTACHMENT, inspectAttachments, inspectAttachmentValues } from "./attachments.ts";
import { copyRefusal } from "./copies.ts";
import { inspectFieldEffects, inspectTaskStage } from "./effects.ts";
import { inspectIdentity } from "./identity.ts";
import type { Inspection } from "./inspection.ts";
import { existing, fresh, type Target, UNKNOWN_VALUE } from "./target.ts";

/** Odoo's x2many commands. */
const [CREATE, UPDATE, DELETE, UNLINK, LINK, CLEAR, SET] = [0, 1, 2, 3, 4, 5, 6];

type Command = { code: number; ids: number[]; values?: unknown };

/** The permission for a change, on the model itself and on whatever stands behind it. */
export async function inspectChange(
  inspection: Inspection,
  target: Target,
  operation: "create" | "write" | "unlink",
  method?: string,
): Promise<void> {
  inspection.require({ model: target.model, operation, method, madeWith: target.madeWith });
  const delegation = DELEGATIONS[target.model];
  if (delegation) inspection.require({ model: delegation.parent, operation });
  if (target.model === ATTACHMENT) await inspectAttachments(inspection, await target.ids(), "write");
}

/** Everything that creating or writing these values would do, to any depth. */
export async function inspectValues(inspection: Inspection, target: Target, given: unknown): Promise<void> {
  if (!isObject(given)) inspection.stop(unverifiable("values that are not an object"));
  const { model } = target;
  await inspectChange(inspection, target, target.isNew ? "create" : "write");
  const schema = await inspection.schema(model);
  const defaults = Object.entries(target.isNew ? inspection.defaults : {}).filter(([name]) => fieldOf(schema, name));
  const values = { ...Object.fromEntries(defaults), ...given };
  if (model === ATTACHMENT) inspectAttachmentValues(inspection, values);
  if (model === "project.task") await inspectTaskStage(inspection, target, values);

  for (const [name, value] of Object.entries(values)) {
    if (isWithheld(inspection.policy, model, name)) inspection.stop(withheldVerdict(model, name));
    if (DELEGATIONS[model]?.link === name) {
      inspection.stop(refuse("delegation", `${name} of ${model} cannot be set.`, `Leave ${name} out.`));
    }
    if (typeof value === "string" && value.includes(MASK)) {
      const why = `The value of ${name} has ${MASK} where the gateway hid a token, and saving it would break the link.`;
      inspection.stop(refuse("masked_value", why, "Edit this text in Odoo itself."));
    }
    const field = await inspection.field(model, name);
    // It could be neither shown nor undone, and Odoo may pass it on to the withheld field.
    inspection.note(await copyRefusal(inspection, model, field));
    // Odoo reads "7" or true as an id too, which the checks below would not follow.
    if (field.type === "many2one" && value && value !== UNKNOWN_VALUE && !Number.isSafeInteger(value)) {
      inspection.stop(unverifiable(`a value of ${name} that is not an id`, "Pass the record's id, or use odoo_write."));
    }
    await inspectIdentity(inspection, target, name, value);
    await inspectFieldEffects(inspection, model, name, value);
    await inspectMirrors(inspection, target, values, field);
    if (isToMany(field)) await inspectCommands(inspection, target, field, value);
    else if (field.relation === ATTACHMENT && typeof value === "number") {
      await inspectAttachments(inspection, [value], "read");
    }
  }
}

/** Setting a related field writes the field at the end of its path, on the records found along it. */
async function inspectMirrors(inspection: Inspection, target: Target, values: JsonObject, field: Field) {
  const value = values[field.name];
  // Odoo passes a read-only field's value on only where it is inherited from a parent record.
  const isPassedOn = !field.readonly || (field.related?.length === 2 && field.related[1] === field.name);
  if (field.related && isPassedOn) {
    const end = await follow(inspection, target, values, field.related);
    if (!end) inspection.stop(unverifiable(`what setting ${field.name} would change`));
    await inspectValues(inspection, end, { [field.related.at(-1) ?? ""]: value });
  }
  // An undeclared mirror is Odoo's own bookkeeping, and matters only where it reaches a user.
  const path = MIRRORS[`${target.model}.${field.name}`];
  const end = path && (await follow(inspection, target, values, path));
  if (end) await inspectIdentity(inspection, end, path.at(-1) ?? "", value);
}

/** The records that own a path's last field. Nothing if this user cannot see one of its hops. */
async function follow(
  inspection: Inspection,
  from: Target,
  values: JsonObject,
  [name = "", ...rest]: string[],
): Promise<Target | undefined> {
  if (rest.length === 0) return from;
  const hop = fieldOf(await inspection.schema(from.model), name);
  if (!hop?.relation) return undefined;
  const given = values[name];
  const ids = async () => {
    if (given && typeof given !== "number") inspection.stop(unverifiable(`which record ${name} will be`));
    const sources = await from.ids();
    const rows = sources.length > 0 ? await inspection.lookUp(from.model, [["id", "in", sources]], [name]) : [];
    const current = rows.flatMap((row) => (isToMany(hop) ? (row[name] as number[]) : ((row[name] as Named)[0] ?? [])));
    return typeof given === "number" ? [...current, given] : current;
  };
  // A new record that names no parent gets a new one, as with Odoo's delegation inheritance.
  const isNew = from.isNew && !from.isCopy && !given && hop.required;
  return follow(inspection, { model: hop.relation, isNew, ids }, {}, rest);
}

async function inspectCommands(inspection: Inspection, owner: Target, field: Field, value: unknown): Promise<void> {
  const model = field.relation ?? "";
  const commands = readCommands(inspection, field, value);
  const removals = commands.filter(({ code }) => code === DELETE || code === UNLINK).flatMap(({ ids }) => ids);
  const removesDraftLines = await areDraftLines(inspection, owner, field, removals);
  const ownsLines = field.type === "one2many";
  const madeWith = ownsLines && owner.isNew ? [owner.model, ...(owner.madeWith ?? [])] : undefined;

  if (WIZARD_TARGETS.includes(`${owner.model}.${field.name}`)) {
    inspection.require({ model, operation: "write" });
    inspection.note(decideBulk(inspection.policy, commands.flatMap(({ ids }) => ids).length));
  }

  for (const { code, ids, values } of commands) {
    const lines = existing(model, ids);
    if (code === CREATE || code === UPDATE) {
      if (!ownsLines || !DRAFT_LINES[`${owner.model}.${field.name}`]) inspection.changedRecords += 1;
      const link = ownsLines && field.inverse && code === CREATE ? await backLink(inspection, owner, field) : {};
      await inspectValues(
        inspection,
        code === CREATE ? { ...fresh(model), madeWith } : lines,
        isObject(values) ? { ...values, ...link } : values,
      );
      continue;
    }
    const drops = code === DELETE || (ownsLines && code !== LINK && !owner.isNew);
    const isEdit = removesDraftLines && (code === DELETE || code === UNLINK);
    if (drops) await inspectChange(inspection, lines, isEdit ? "write" : "unlink");
    if (drops && !isEdit) inspection.changedRecords += ids.length;
    if (code === DELETE) continue;
    if (ownsLines && ids.length > 0) {
      await inspectValues(inspection, lines, field.inverse ? await backLink(inspection, owner, field) : {});
    } else if (!ownsLines && !(owner.isNew && ids.length === 0)) {
      if (model === ATTACHMENT) await inspectAttachments(inspection, ids, "read");
      else if (isClosedTier(model) && !ASSIGNMENTS.includes(`${owner.model}.${field.name}`)) {
        inspection.require({ model, operation: "write" });
      }
    }
  }
}

/** Putting a line under a parent sets the line's many2one. */
async function backLink(inspection: Inspection, owner: Target, field: Field): Promise<JsonObject> {
  const inverse = fieldOf(await inspection.schema(field.relation ?? ""), field.inverse ?? "");
  const isPlain = inverse && !inverse.related && DELEGATIONS[field.relation ?? ""]?.link !== inverse.name;
  return isPlain && inverse.relation === owner.model ? { [inverse.name]: UNKNOWN_VALUE } : {};
}

function readCommands(inspection: Inspection, field: Field, value: unknown): Command[] {
  if (value === false || value === null) return [{ code: CLEAR, ids: [] }];
  if (value === UNKNOWN_VALUE && field.type === "many2many" && field.relation !== ATTACHMENT) {
    return [{ code: SET, ids: [0] }];
  }
  if (isIdList(value)) return value.length > 0 ? [{ code: SET, ids: value }] : [{ code: CLEAR, ids: [] }];
  const malformed = unverifiable(`the value of ${field.name}, which is not a list of commands`);
  if (!Array.isArray(value)) inspection.stop(malformed);
  return value.map((command: unknown): Command => {
    const [code, id, extra] = Array.isArray(command) ? command : [];
    if (code === CREATE) return { code, ids: [], values: extra };
    if (code === CLEAR) return { code, ids: [] };
    if (code === SET && isIdList(extra)) return { code, ids: extra };
    if ([UPDATE, DELETE, UNLINK, LINK].includes(code) && Number.isSafeInteger(id)) {
      return { code, ids: [id], values: extra };
    }
    return inspection.stop(malformed);
  });
}

/** Odoo deletes any id that a command names, so each must be a line of these very documents. */
async function areDraftLines(inspection: Inspection, owner: Target, field: Field, ids: number[]): Promise<boolean> {
  const states = DRAFT_LINES[`${owner.model}.${field.name}`];
  if (!states || ids.length === 0 || owner.isNew) return false;
  const drafts = await inspection.lookUp(
    owner.model,
    [
      ["id", "in", await owner.ids()],
      ["state", "in", states],
    ],
    [field.name],
  );
  const lines = new Set(drafts.flatMap((draft) => draft[field.name] as number[]));
  return ids.every((id) => lines.has(id));
}
