import { failedWith } from "../failure.ts";
import { isInDoubt, supports } from "./compat/features.ts";
import type { Named, OdooSession, Row } from "./session.ts";

export type Company = { id: number; name: string; currency: string };
export type ModelName = { model: string; label: string };

type Fresh = { fresh: boolean };

/** What the gateway needs to know about a user's Odoo to serve any call. None of it is business data. */
export class Facts {
  readonly #session: OdooSession;
  readonly url: string;
  readonly user: OdooSession["user"];
  readonly isIn: OdooSession["isIn"];
  readonly version: OdooSession["version"];
  readonly transport: OdooSession["transport"];

  constructor(session: OdooSession) {
    this.#session = session;
    this.url = session.url;
    this.user = session.user.bind(session);
    this.isIn = session.isIn.bind(session);
    this.version = session.version.bind(session);
    this.transport = session.transport.bind(session);
  }

  /** Odoo has contradicted a cached schema, so the call must start again. */
  get schemaWasStale(): boolean {
    return this.#session.schemaWasStale;
  }

  companies(options?: Fresh): Promise<Company[]> {
    const load = async () => {
      const { companyIds } = await this.user(options);
      const rows = await this.#search("res.company", [["id", "in", companyIds]], ["name", "currency_id"]);
      return rows.map((row) => ({ id: row.id, name: String(row.name), currency: (row.currency_id as Named)[1] }));
    };
    return this.#session.remember("companies", load, options);
  }

  languages(options?: Fresh): Promise<{ code: string; name: string }[]> {
    const load = async () =>
      (await this.#search("res.lang", [], ["code", "name"])).map((row) => ({
        code: String(row.code),
        name: String(row.name),
      }));
    return this.#session.remember("languages", load, options);
  }

  /** The models of this Odoo, as far as this user can list them. On Odoo 15 an ordinary user cannot. */
  models(options?: Fresh): Promise<ModelName[] | null> {
    const load = async () => {
      const context = { lang: (await this.user()).lang };
      if (supports(await this.version(), "availableModels")) {
        const rows = await this.#session.call<Row[]>({ model: "ir.model", method: "get_available_models", context });
        return rows.map((row) => ({ model: String(row.model), label: String(row.display_name) }));
      }
      const rows = await this.#search("ir.model", [["transient", "=", false]], ["model", "name"]);
      return rows.map((row) => ({ model: String(row.model), label: String(row.name) }));
    };
    return this.#session.remember("models", load, options).catch((error: unknown) => {
      if (failedWith(error, "access")) return null;
      throw error;
    });
  }

  /** The field that holds an attachment's content, in base64. Where Odoo has both, `raw` is not in base64. */
  async contentField(): Promise<"datas" | "raw"> {
    const version = await this.version();
    if (!isInDoubt(version, "rawContent")) return supports(version, "rawContent") ? "raw" : "datas";
    const { fields } = await this.#session.schema("ir.attachment", (await this.user()).lang);
    return fields.datas ? "datas" : "raw";
  }

  async #search(model: string, domain: unknown[], fields: string[]): Promise<Row[]> {
    const context = { lang: (await this.user()).lang };
    return this.#session.call({ model, method: "search_read", args: [domain, fields], context });
  }
}
