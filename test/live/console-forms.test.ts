import { expect, test } from "vitest";
import { mistakeAt, operatorOf, signedIn } from "./support/console.ts";
import { odoos, useGateway } from "./support/suite.ts";

const [odoo] = odoos;
const gateway = await useGateway();
const tenant = await gateway.tenant(odoo);
const [operator, admin] = [await operatorOf(gateway), await signedIn(tenant, "admin", odoo.keys.admin)];
const [, base] = /name="base" value="(\w+)"/.exec((await admin.get("admin/policy")).html);

const long = (length) => "x".repeat(length);
const many = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
const schema = (properties, rest = {}) => JSON.stringify({ type: "object", properties, ...rest });
const TOOL = { name: "my_tool", description: "Does it.", model: "res.partner", action_id: "7" };

/** What a form says beside each field that is given a bad value, in a form that is otherwise good. */
async function said(browser, path, good, bad) {
  const messages = [];
  for (const [name, value, place = name] of bad) {
    const answer = await browser.post(path, { ...good, [name]: value });
    expect(answer.status, `${name}=${value}`).toBeGreaterThanOrEqual(400);
    expect(mistakeAt(answer, place), `${name}=${value}`).toMatch(/^\S.+[.?] [A-Z].+\.\*?$/);
    expect(answer.text).not.toMatch(
      /Invalid (input|option|string|key|URL)|Too (big|small)|\b(db|redirect_uris): |Set db/,
    );
    messages.push(mistakeAt(answer, place).replaceAll(odoo.db, "…").replaceAll(tenant.slug, "…"));
  }
  return messages;
}

test("adding a team", async () => {
  const bad = [
    ["url", `${odoo.url}/web?db=my%20database`],
    ["url", ""],
    ["url", long(2001)],
    ["slug", "Not A Slug"],
    ["slug", tenant.slug],
    ["profile", "root"],
    ["db", "my database"],
    ["admins", `demo\n${long(201)}`],
    ["admins", many(101, (index) => `user${index}`)],
    ["headers", "no colon"],
    ["headers", "My Header: 1"],
    ["headers", "Host: odoo"],
    ["headers", "X-Key: clé"],
    ["headers", many(21, (index) => `X-${index}: 1`)],
  ];
  const good = { url: odoo.url, slug: "acme", profile: "standard" };
  expect(await said(operator, "/admin/new/create", good, bad)).toMatchInlineSnapshot(`
    [
      "What follows "db=" in this address is not a database name. Take it out of the address, or fill in Database.",
      "The Odoo URL is not a web address. Give the address that opens Odoo in a browser, such as https://mycompany.odoo.com.",
      "This is too long. Use at most 2000 characters.",
      "This cannot be a short name. Use 1 to 63 lower-case letters, digits and hyphens, with no hyphen at either end.",
      "The slug … is in use, or was by a deleted tenant. Choose another.",
      "This is not one of the choices. Choose among readonly, standard, builder, full.",
      "This is not a database name. Give it as Odoo shows it: at most 100 characters, with no space or accent.",
      "Line 2 is too long. Use at most 200 characters.",
      "This has too many items. Keep at most 100.",
      "Line 1 is not a header. Write it as "Name: value".",
      "The entry "My Header" is not a header's name. Use only letters, digits and hyphens before the colon.",
      "The entry "Host" is a header that the gateway sets itself. Remove its line.",
      "The entry "X-Key" has a value that a header cannot carry. Use at most 4,000 ASCII characters.",
      "This has too many headers. Keep at most 20.",
    ]
  `);
  const [unlisted] = await said(operator, "/admin/new/create", good, [["db", "typo"]]);
  expect(unlisted).toContain('Odoo lists no database named "typo". Set Database to one of');
});

test("the operator's other forms", async () => {
  const page = `/admin/teams/${tenant.slug}`;
  const address = [
    ["url", `${odoo.url}/web?db=my%20database`],
    ["db", "my database"],
  ];
  expect([
    ...(await said(operator, `${page}/move`, { url: odoo.url }, address)),
    ...(await said(operator, `${page}/save`, {}, [["profile", ""]])),
    ...(await said(operator, `${page}/delete`, {}, [["confirm", "yes"]])),
    ...(await said(operator, "/admin/invitations/create", {}, [["note", " "]])),
  ]).toMatchInlineSnapshot(`
    [
      "What follows "db=" in this address is not a database name. Take it out of the address, or fill in Database.",
      "This is not a database name. Give it as Odoo shows it: at most 100 characters, with no space or accent.",
      "This is not one of the choices. Choose among readonly, standard, builder, full.",
      "That is not …, so nothing was deleted. Type the name exactly.",
      "This is empty. Fill it in.",
    ]
  `);
});

test("apps, tokens and the audit's filter", async () => {
  const app = [
    ["name", " "],
    ["redirect_uris", ""],
    ["redirect_uris", "nonsense"],
    ["redirect_uris", many(11, (index) => `https://app.example/${index}`)],
  ];
  expect([
    ...(await said(admin, "admin/clients/register", { name: "App", redirect_uris: "https://app.example/" }, app)),
    ...(await said(admin, "admin/clients/allow", {}, [["clients", "https://app.example/\nnonsense"]])),
    ...(await said(admin, "tokens/create", { secret: odoo.keys.admin }, [["name", " "]])),
    mistakeAt(await admin.get("admin/audit?since=yesterday"), "since"),
  ]).toMatchInlineSnapshot(`
    [
      "This is empty. Fill it in.",
      "This is empty. Fill it in.",
      "One of these cannot be a callback URL. Give whole addresses that start with https://, or with http:// on the app's own computer.",
      "This has too many items. Keep at most 10.",
      "Line 2 is not an HTTPS address. Give the whole URL, starting with https://.",
      "This is empty. Fill it in.",
      "This is not a date. Give one such as 2027-01-31.",
    ]
  `);
});

test("a custom tool", async () => {
  const bad = [
    ["name", "odoo_mine"],
    ["description", ""],
    ["model", "Contact"],
    ["action_id", ""],
    ["action_id", "1.5"],
    ["groups", "Sales"],
    ["input_schema", "[]"],
    ["input_schema", '{"type": "string"}'],
    ["input_schema", schema({ tags: { type: "array" } })],
    ["input_schema", schema({ day: { type: "date" } })],
    ["input_schema", schema({ "a b": { type: "string" } })],
    ["input_schema", schema({ lang: { type: "string" } })],
    ["input_schema", schema({ size: { type: "string", default: [] } })],
    ["input_schema", schema({}, { required: ["day"] })],
    ["input_schema", schema({}, { $id: "mine" })],
  ];
  const messages = await said(admin, "admin/tools/save", TOOL, bad);
  const custom_tools = Array.from({ length: 30 }, (_, index) => ({ ...TOOL, name: `tool_${index}`, action_id: 7 }));
  await tenant.set({ custom_tools });
  messages.push(...(await said(admin, "admin/tools/save", TOOL, [["name", "one_more"]])));
  expect(messages).toMatchInlineSnapshot(`
    [
      "This cannot be a tool's name. Use 3 to 64 lower-case letters, digits and underscores, starting with a letter. Avoid odoo_ at the start, search and fetch.",
      "This is empty. Fill it in.",
      "This is not a model's technical name. Give one such as res.partner.",
      "This is too small. Give more than 0.",
      "This is missing or of the wrong kind. Give a whole number.",
      "Line 1 is not an external ID. Give one such as base.group_user.",
      "This is missing or of the wrong kind. Give an object.",
      "This does not describe an object. Set its "type" to "object".",
      "The entry "properties.tags" is an array that does not say what it holds. Add "items".",
      "The entry "properties.day.type" is not one of the choices. Choose among string, integer, number, boolean, array, object.",
      "The entry "properties.a b" cannot be an argument's name. Use letters, digits and underscores.",
      "This cannot use company, lang, request_key, dry_run, which the gateway adds itself. Rename that argument.",
      "The entry "properties.size.default" is not a plain value. Give a text, a number, true or false.",
      "This requires a property that it does not have. Add it to "properties", or take it out of "required".",
      "This has something that is not known. Remove $id.",
      "A team can have no more than 30 custom tools. Remove one first.",
    ]
  `);
});

test("the policy", async () => {
  const form = { base, bulk_over: "50", model_0: "res.partner", write_0: "false" };
  const rules = [
    ["bulk_over", ""],
    ["bulk_over", "-1"],
    ["bulk_over", "1.5"],
    ["expires_0", "soon"],
    ["model_0", "hr*"],
    ["write_0", "true", "reason_0"],
    ["withhold", "res.partner.vat\nres.partner."],
  ];
  const documents = [
    ["policy", "[]"],
    ["policy", '{"version": 1, "fields": {"withhold": "vat"}}'],
  ];
  const question = { ...form, form: "save", model: "res.partner", operation: "call" };
  expect([
    ...(await said(admin, "admin/policy/save", form, rules)),
    ...(await said(admin, "admin/policy/json/save", { base }, documents)),
    ...(await said(admin, "admin/policy/try", question, [["method", "Confirm order"]])),
  ]).toMatchInlineSnapshot(`
    [
      "This must be a number. Correct the policy. The one in force stays.",
      "This must be at least 0. Correct the policy. The one in force stays.",
      "This must be a whole number. Correct the policy. The one in force stays.",
      "This must be a date such as 2027-06-30. Correct the policy. The one in force stays.",
      "This must be a model name, "prefix.*" or "*". Correct the policy. The one in force stays.",
      "This opens write, and so needs a "reason". Correct the policy. The one in force stays.",
      "Line 2 must be a model and a field, as in res.partner.vat. Correct the policy. The one in force stays.",
      "policy must be an object. Correct the policy. The one in force stays.",
      "policy.fields.withhold must be a list. Correct the policy. The one in force stays.",
      "This is not a method's name. Give the technical one, such as action_confirm.",
    ]
  `);
});
