import { Failure } from "../failure.ts";
import { type JsonObject, quote } from "../json.ts";
import { supports } from "../odoo/compat/features.ts";
import type { Version } from "../odoo/compat/version.ts";
import type { Company, Facts } from "../odoo/facts.ts";
import type { User } from "../odoo/session.ts";

/** Who is asking, in which language and company. */
export type Scope = { user: User; version: Version; lang: string; company?: Company; context: JsonObject };

export async function resolveScope(facts: Facts, asked: { company?: string | number; lang?: string }): Promise<Scope> {
  const version = await facts.version();
  const user = await facts.user();
  const lang = asked.lang ? await resolveLanguage(facts, asked.lang) : user.lang;
  const company = asked.company === undefined ? undefined : await resolveCompany(facts, asked.company);
  if (company && company.id !== user.company[0] && !supports(version, "companyContext")) {
    const message = `Odoo ${version.name} works only in the user's current company, which is ${user.company[1]}.`;
    throw new Failure("invalid", message, "Switch company in Odoo, or filter on company_id.");
  }
  const context = { lang, tz: user.zone, ...(company && { allowed_company_ids: [company.id] }) };
  return { user, version, lang, company, context };
}

async function resolveCompany(facts: Facts, asked: string | number): Promise<Company> {
  const wanted = String(asked).trim().toLowerCase();
  const matches = ({ id, name }: Company) => String(id) === wanted || name.toLowerCase() === wanted;
  let companies = await facts.companies();
  if (!companies.some(matches)) companies = await facts.companies({ fresh: true });
  const [company, another] = companies.filter(matches);
  if (company && !another) return company;
  const choices = companies.map(({ id, name }) => `${name} (id ${id})`).join(", ");
  throw new Failure("invalid", `${quote(asked)} is not one of this user's companies.`, `Use one of: ${choices}.`);
}

async function resolveLanguage(facts: Facts, asked: string): Promise<string> {
  const wanted = asked.trim().toLowerCase().replace("-", "_");
  const among = (languages: { code: string; name: string }[]) => {
    const exact = languages.filter(({ code }) => code.toLowerCase() === wanted);
    const loose = languages.filter(({ code, name }) =>
      [code.split("_")[0], ...name.split(" / ")].some((text) => text?.toLowerCase() === wanted),
    );
    return exact[0] ?? (loose.length === 1 ? loose[0] : undefined);
  };
  const language = among(await facts.languages()) ?? among(await facts.languages({ fresh: true }));
  if (language) return language.code;
  const codes = (await facts.languages()).map(({ code }) => code).join(", ");
  throw new Failure("invalid", `${quote(asked)} is not one of this Odoo's languages.`, `Use one of: ${codes}.`);
}
