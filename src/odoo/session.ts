import { HOUR_MS } from "../clock.ts";
import { Failure, failedWith } from "../failure.ts";
import { isInDoubt, supports } from "./compat/features.ts";
import type { Version } from "./compat/version.ts";
import { type OdooCall, signatureOf } from "./methods.ts";
import { FIELD_ATTRIBUTES, type Schema, toSchema } from "./schema.ts";
import type { OdooSite } from "./site.ts";
import { Channel, type Credential } from "./transport/channel.ts";
import { explainFault, type Fault, isRefusedCredential, suggestsStaleSchema } from "./transport/faults.ts";
import type { Transport } from "./transport/order.ts";
import { parseLayout, type RawView, type Views } from "./views.ts";
import { loadViewsAsText } from "./views-as-text.ts";

export type Row = { id: number; [field: string]: unknown };
export type Named = [id: number, name: string];

export type User = {
  id: number;
  login: string;
  name: string;
  zone: string;
  lang: string;
  partnerId: number;
  company: Named;
  companyIds: number[];
};

export type SessionOptions = {
  site: OdooSite;
  credential: Credential & { uid: number };
  deadline: number;
  /** Odoo no longer accepts the credential. Using it again would only trip Odoo's sign-in cooldown. */
  onRefused?: () => void;
  /** Wraps each call to Odoo. */
  observe?: <T>(call: OdooCall, send: () => Promise<T>) => Promise<T>;
};

export function refusedCredential(): Failure {
  return new Failure(
    "auth",
    "Odoo no longer accepts the key of this connection: it has expired or been deleted, or the user was archived.",
    "Make a new API key in Odoo, then connect again with it.",
  );
}

/** One user's access to Odoo for the length of one tool call. What it learns is kept for that user alone. */
export class OdooSession {
  readonly #options: SessionOptions;
  readonly #channel: Channel;
  /** What this call has loaded itself, and so need not load again to be sure of. */
  readonly #fresh = new Set<string>();
  /** Odoo contradicted a cached schema, which has been dropped. */
  schemaWasStale = false;

  constructor(options: SessionOptions) {
    this.#options = options;
    this.#channel = new Channel(options.site, options.credential, options.deadline);
  }

  get url(): string {
    return this.#options.site.options.url;
  }

  async call<T>(call: OdooCall, options?: { repeatable: boolean }): Promise<T> {
    const send = async () => {
      const answer = await this.#channel.send(call, options);
      if ("fault" in answer) throw await this.#explain(answer.fault, call);
      return answer.value as T;
    };
    const sent = this.#options.observe?.(call, send) ?? send();
    if (call.method !== "load_views") return sent;
    return sent.catch(async (error: unknown) => {
      if (!failedWith(error, "unavailable") || (await this.transport()) !== "xmlrpc") throw error;
      return (await loadViewsAsText(call, (own) => this.call(own, { repeatable: true }), error)) as T;
    });
  }

  version({ fresh = false } = {}): Promise<Version> {
    const { site, deadline } = this.#options;
    return fresh ? site.detect(deadline) : site.version(deadline);
  }

  async transport(): Promise<Transport | undefined> {
    return (await this.#channel.order())[0];
  }

  /** Keeps what `load` gives for an hour. A failure is never kept. */
  async remember<T>(name: string, load: () => Promise<T>, { fresh = false } = {}): Promise<T> {
    const { memory } = this.#options.site.options;
    const key = this.#key(name);
    const known = fresh && !this.#fresh.has(key) ? undefined : memory.get<T>(key);
    if (known !== undefined) return known;
    const value = await load();
    memory.set(key, value, HOUR_MS);
    this.#fresh.add(key);
    return value;
  }

  user(options?: { fresh: boolean }): Promise<User> {
    const load = async (): Promise<User> => {
      const fields = ["login", "name", "tz", "lang", "partner_id", "company_id", "company_ids"];
      const ids = [this.#options.credential.uid];
      const [row] = await this.call<Row[]>({ model: "res.users", method: "read", ids, args: [fields] });
      if (!row) throw refusedCredential();
      return {
        id: row.id,
        login: String(row.login),
        name: String(row.name),
        zone: usableZone(row.tz),
        lang: String(row.lang || "en_US"),
        partnerId: (row.partner_id as Named)[0],
        company: row.company_id as Named,
        companyIds: row.company_ids as number[],
      };
    };
    return this.remember("user", load, options);
  }

  async hasGroup(group: string): Promise<boolean> {
    const version = await this.version();
    const ask = async (onRecord: boolean) => {
      const ids = onRecord ? [this.#options.credential.uid] : undefined;
      return (await this.call({ model: "res.users", method: "has_group", ids, args: [group] })) === true;
    };
    const onRecord = supports(version, "hasGroupOnRecord");
    return ask(onRecord).catch((error: unknown) => {
      // Neither form binds to the other's parameters.
      if (failedWith(error, "odoo") && isInDoubt(version, "hasGroupOnRecord")) return ask(!onRecord);
      throw error;
    });
  }

  /** As `hasGroup`, remembered. */
  isIn(group: string, options?: { fresh: boolean }): Promise<boolean> {
    return this.remember(`group/${group}`, () => this.hasGroup(group), options);
  }

  schema(model: string, lang: string, options?: { fresh: boolean }): Promise<Schema> {
    const call = { model, method: "fields_get", kwargs: { attributes: FIELD_ATTRIBUTES }, context: { lang } };
    const name = `model/${model}/${lang}/schema`;
    const load = async () => {
      const { memory } = this.#options.site.options;
      const schema = toSchema(model, await this.call(call));
      const namesIn = (known?: Schema) => known && Object.keys(known.fields).sort().join();
      const before = namesIn(memory.get<Schema>(this.#key(name)));
      // Whoever added or removed a field has probably changed the views too.
      if (before && before !== namesIn(schema)) memory.forget(this.#key(`model/${model}/`));
      return schema;
    };
    return this.remember(name, load, options);
  }

  views(model: string, lang: string, options?: { fresh: boolean }): Promise<Views> {
    const load = async (): Promise<Views> => {
      const version = await this.version();
      // `get_views` attaches the Action menu only under the name "list", even where the view is a tree.
      const list = supports(version, "getViews") ? "list" : "tree";
      const reply = await this.call<Record<string, Record<string, RawView> | undefined>>({
        model,
        method: supports(version, "getViews") ? "get_views" : "load_views",
        args: [[list, "form"].map((type) => [false, type]), { toolbar: true }],
        context: { lang },
      });
      const views = reply.views ?? reply.fields_views ?? {};
      return {
        list: parseLayout(views[list] ?? views.list),
        form: parseLayout(views.form),
        reports: (views.form?.toolbar?.print ?? []).map(({ id, name }) => ({ id, name })),
      };
    };
    return this.remember(`model/${model}/${lang}/views`, load, options).catch(async (error: unknown) => {
      // The reply of `load_views` holds None, which Odoo's XML-RPC cannot send.
      const mayBeUnsendable = failedWith(error, "unavailable") && !supports(await this.version(), "getViews");
      if (!mayBeUnsendable || (await this.transport()) !== "xmlrpc") throw error;
      return { list: parseLayout(undefined), form: parseLayout(undefined), reports: [], unavailable: true };
    });
  }

  #key(name: string): string {
    return `user/${this.#options.credential.uid}/${name}`;
  }

  async #explain(fault: Fault, call: OdooCall): Promise<Failure> {
    const { site, onRefused } = this.#options;
    if (isRefusedCredential(fault) && (await this.#isCredentialAtFault(fault, call))) {
      onRefused?.();
      return refusedCredential();
    }
    if (suggestsStaleSchema(fault) && call.method !== "fields_get") {
      site.options.memory.forget(this.#key("model/"));
      this.schemaWasStale = true;
    }
    return explainFault(fault, site.options.db);
  }

  /** Business code raises AccessDenied too, so a harmless call settles it. */
  async #isCredentialAtFault(fault: Fault, call: OdooCall): Promise<boolean> {
    if (fault.name === "Unauthorized" || signatureOf(call.method)?.does === "read") return true;
    const answer = await this.#channel.send({ model: "res.users", method: "context_get" });
    return "fault" in answer && isRefusedCredential(answer.fault);
  }
}

/** Odoo's list includes names that are no time zone, such as "localtime". */
function usableZone(name: unknown): string {
  try {
    return Temporal.Now.zonedDateTimeISO(String(name)).timeZoneId;
  } catch {
    return "UTC";
  }
}
