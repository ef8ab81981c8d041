import { startOdoo } from "../odoo/index.ts";
import { Problem } from "../problem.ts";

/** The Odoo that the demo shows, and what it asks there. */
export interface Source {
  settings: { url: string; db?: string; readonly: boolean };
  credentials: { login: string; secret: string };
  question: string;
  search: Record<string, unknown>;
  /** Lines to print below the connector URL. */
  signIn: string[];
}

export async function sampleOdoo(): Promise<Source> {
  const { url, db, keys } = await startOdoo(19);
  return {
    settings: { url, db, readonly: false },
    credentials: { login: "admin", secret: keys.admin },
    question: "Which are our five largest confirmed sales orders?",
    search: {
      model: "sale.order",
      domain: [["state", "=", "sale"]],
      fields: ["name", "partner_id", "amount_total"],
      order: "amount_total desc",
      limit: 5,
    },
    signIn: [
      `As a member    login demo, API key ${keys.demo}`,
      `As team admin  login admin, API key ${keys.admin}`,
      "Each has their Odoo user's rights: admin has all, and demo cannot post invoices or make purchase orders.",
      "",
      `The sample Odoo is at ${url} (admin / admin). It stays up until \`npm run odoo -- down\`.`,
    ],
  };
}

/** The user's own Odoo, if the environment names one. */
export function ownOdoo(): Source | undefined {
  const { ODOO_URL: url, ODOO_LOGIN: login, ODOO_API_KEY: secret, ODOO_DB: db } = process.env;
  if (!url && !login && !secret) return;
  if (!url || !login || !secret) {
    const missing = ["ODOO_URL", "ODOO_LOGIN", "ODOO_API_KEY"].filter((name) => !process.env[name]);
    throw new Problem(
      `To use your own Odoo, also set ${missing.join(" and ")}. For the sample Odoo, set none of them.`,
    );
  }
  return {
    settings: { url, db: db || undefined, readonly: true },
    credentials: { login, secret },
    // Every Odoo has contacts, whichever apps are installed.
    question: "Which are our five newest contacts?",
    search: { model: "res.partner", fields: ["name", "email", "city"], order: "id desc", limit: 5 },
    signIn: [
      `Sign in        login ${login}, with the key that you gave in ODOO_API_KEY`,
      "",
      "This connector is read-only.",
    ],
  };
}
