import { isIdList, isObject, type JsonObject } from "../json.ts";

/** One call of an Odoo method. `ids` is present exactly when the method runs on records. */
export type OdooCall = {
  model: string;
  method: string;
  ids?: number[];
  args?: unknown[];
  kwargs?: JsonObject;
  context?: JsonObject;
};

export type Signature = {
  does: "read" | "create" | "write" | "save" | "unlink" | "other";
  on: "model" | "records";
  /** Positional parameters, as Odoo 19 names them. */
  parameters: string[];
  /** Tells a real result from a garbled one. */
  returns?: (value: unknown) => boolean;
};

const rows = (value: unknown) => Array.isArray(value) && value.every(isObject);
const page = (value: unknown) => isObject(value) && rows(value.records) && Number.isInteger(value.length);
const createdIds = (value: unknown) => Number.isSafeInteger(value) || (isIdList(value) && value.length > 0);
// An override may return None or False after writing, but never a collection or text.
const scalar = (value: unknown) => value === null || typeof value === "boolean";
const fieldMap = (value: unknown) => isObject(value) && Object.values(value).every(isObject);

const signature =
  (on: Signature["on"]) =>
  (does: Signature["does"], parameters = "", returns?: Signature["returns"]): Signature => ({
    does,
    on,
    parameters: parameters.split(" ").filter(Boolean),
    returns,
  });
const model = signature("model");
const records = signature("records");

const SIGNATURES = new Map<string, Signature>(
  Object.entries({
    search: model("read", "domain offset limit order"),
    search_read: model("read", "domain fields offset limit order", rows),
    search_count: model("read", "domain limit", Number.isInteger),
    search_fetch: model("read", "domain field_names offset limit order"),
    web_search_read: model("read", "domain specification offset limit order count_limit", page),
    read_group: model("read", "domain fields groupby offset limit orderby lazy", rows),
    formatted_read_group: model("read", "domain groupby aggregates having offset limit order", rows),
    formatted_read_grouping_sets: model("read", "domain grouping_sets aggregates"),
    web_read_group: model("read", "domain groupby aggregates limit offset order"),
    read_progress_bar: model("read", "domain group_by progress_bar"),
    search_panel_select_range: model("read", "field_name"),
    search_panel_select_multi_range: model("read", "field_name"),
    name_search: model("read", "name domain operator limit", Array.isArray),
    web_name_search: model("read", "name specification domain operator limit"),
    default_get: model("read", "fields"),
    fields_get: model("read", "allfields attributes", fieldMap),
    get_views: model("read", "views options", isObject),
    get_view: model("read", "view_id view_type"),
    load_views: model("read", "views options", isObject),
    fields_view_get: model("read", "view_id view_type toolbar submenu"),
    check_access_rights: model("read", "operation raise_exception"),
    context_get: model("read", "", isObject),
    get_available_models: model("read", "", rows),
    get_user_roots: model("read", "", isIdList),
    check_object_reference: model("read", "module xml_id"),
    read: records("read", "fields load", rows),
    fetch: records("read", "field_names"),
    web_read: records("read", "specification", rows),
    name_get: records("read"),
    exists: records("read"),
    filtered_domain: records("read", "domain"),
    export_data: records("read", "fields_to_export"),
    copy_data: records("read", "default"),
    get_field_translations: records("read", "field_name langs"),
    get_metadata: records("read"),
    get_external_id: records("read"),
    has_access: records("read", "operation"),
    check_access: records("read", "operation"),
    check_access_rule: records("read", "operation"),
    has_group: records("read", "group_ext_id"),

    create: model("create", "vals_list", createdIds),
    name_create: model("create", "name"),
    copy: records("create", "default"),
    write: records("write", "vals", scalar),
    update: records("write", "values"),
    update_field_translations: records("write", "field_name translations"),
    action_archive: records("write"),
    action_unarchive: records("write"),
    toggle_active: records("write"),
    load: model("save", "fields data"),
    web_save: records("save", "vals specification", rows),
    web_save_multi: records("save", "vals_list specification", rows),
    unlink: records("unlink", "", scalar),

    onchange: records("other", "values field_names fields_spec"),
    message_subscribe: records("other", "partner_ids"),
    message_unsubscribe: records("other", "partner_ids"),
    activity_schedule: records("other", "act_type_xmlid date_deadline summary note"),
    activity_feedback: records("other", "act_type_xmlids user_id feedback attachment_ids"),
    action_feedback: records("other", "feedback attachment_ids"),
    action_set_lost: records("other"),
    action_set_won: records("other"),
  }),
);

export function signatureOf(method: string): Signature | undefined {
  return SIGNATURES.get(method);
}

/** Only these may be sent twice. */
export function isReadMethod(method: string): boolean {
  return signatureOf(method)?.does === "read";
}
