import { setTimeout as sleep } from "node:timers/promises";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { getDocumentProxy } from "unpdf";

const bearer = ({ token }) => ({ authorization: `Bearer ${token}` });

export const get = (user, url) => fetch(url, { headers: bearer(user) });

export const put = (user, url, body, name = "file.csv") =>
  fetch(`${url}?name=${encodeURIComponent(name)}`, { method: "PUT", headers: bearer(user), body, duplex: "half" });

export async function download(user, url) {
  const response = await get(user, url);
  if (response.status !== 200) throw new Error(`${url}: ${response.status} ${await response.text()}`);
  return Buffer.from(await response.arrayBuffer());
}

/** Gives the file's id. */
export async function upload(
  user,
  body,
  { name = undefined, tool = "odoo_import", args = { model: "res.partner" } } = {},
) {
  const { upload_url, file } = await user.ok(tool, args);
  const response = await put(user, upload_url, body, name);
  if (response.status !== 201) throw new Error(`PUT: ${response.status} ${await response.text()}`);
  return file;
}

/** The result of a call, also when it went on as a job. */
export async function ended(user, first) {
  let result = await first;
  while (result.status === "running") {
    await sleep(100);
    const job = await user.call("odoo_changes", { id: result.job_id });
    result = job.result ?? job;
  }
  return result;
}

/** How much is drawn on each page. Debian's wkhtmltopdf draws letters as shapes, so there is no text to look for. */
export async function inkOf(bytes) {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  return Promise.all(
    upTo(pdf.numPages).map(async (number) => (await (await pdf.getPage(number)).getOperatorList()).fnArray.length),
  );
}

/** Calls a tool like `user.call`, and adds up the tokens of the arguments and results. */
export function metered(user) {
  const meter = {
    tokens: 0,
    async call(name, args) {
      const text = await user.text(name, args);
      meter.tokens += countTokens(JSON.stringify(args)) + countTokens(text);
      return JSON.parse(text);
    },
  };
  return meter;
}

/** Rows of a small model that nothing else uses, put in by SQL and archived. They are named `<tag> <number>`. */
export function bulkRows(odoo, tag) {
  const model = "res.partner.industry";
  const text = (sql) => (odoo.major >= 16 ? `jsonb_build_object('en_US', ${sql})` : sql);
  const name = odoo.major >= 16 ? "name ->> 'en_US'" : "name";
  const own = `${name} LIKE '${tag} %'`;
  return {
    model,
    search: { model, domain: [["name", "=like", `${tag} %`]], archived: true },
    insert: (count) =>
      odoo.psql(
        `INSERT INTO res_partner_industry (name, full_name, active, create_date, write_date, create_uid, write_uid)
         SELECT ${text(`'${tag} ' || n`)}, ${text("'Été, ' || md5(n::text)")}, false, now(), now(), 2, 2
         FROM generate_series(1, ${count}) n`,
      ),
    csv: (count) =>
      `name,full_name,active\n${Array.from({ length: count }, (_, index) => `${tag} ${index + 1},"Été, row ${index + 1}",no`).join("\n")}`,
    /** The numbers of the rows that are in Odoo, in the order of their ids. */
    numbers: () =>
      odoo
        .sql(`SELECT ${name} AS name FROM res_partner_industry WHERE ${own} ORDER BY id`)
        .map((row) => Number(row.name.slice(tag.length))),
    remove: () => void odoo.psql(`DELETE FROM res_partner_industry WHERE ${own}`),
  };
}

export const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
