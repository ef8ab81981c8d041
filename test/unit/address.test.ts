import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseAddress } from "../../src/odoo/address.ts";

const seeded = { seed: 2, numRuns: 300 };
const deployed = (text) => parseAddress(text, { allowLoopback: false });
const local = (text) => parseAddress(text, { allowLoopback: true });

test.each([
  ["acme.odoo.com", { url: "https://acme.odoo.com" }],
  [" HTTPS://Acme.Example./odoo/sales/7?debug=1 ", { url: "https://acme.example" }],
  ["erp.example:8443/web?db=prod#id=1&model=res.partner", { url: "https://erp.example:8443", db: "prod" }],
  ["https:/erp.example", { url: "https://erp.example" }],
  ["https:me:pass@erp.example", { url: "https://erp.example", authorization: `Basic ${btoa("me:pass")}` }],
  ["https://büro.example/web/login", { url: "https://xn--bro-hoa.example" }],
  ["https://me:p%40ss:1@erp.example", { url: "https://erp.example", authorization: `Basic ${btoa("me:p@ss:1")}` }],
])("%s is understood", (text, address) => {
  expect(deployed(text)).toEqual(address);
});

test.each([
  ["", /not a web address/],
  ["my odoo", /not a web address/],
  ["ftp://erp.example", /not a web address/],
  ["file:///odoo", /not a web address/],
  ["http://erp.example", /must use HTTPS/],
  ["https://odoo", /not a public host/],
  ["https://LOCALHOST.", /not a public host/],
  ["https://odoo.localhost", /not a public host/],
  ["https://odoo.internal..", /not a public host/],
  ["https://odoo。local", /not a public host/],
  ["https://erp.example@192.0.2.1", /not a public host/],
  ["https://[::ffff:192.0.2.1]", /not a public host/],
])("%j is refused", (text, message) => {
  expect(() => deployed(text)).toThrow(message);
});

test("a local run adds loopback, and nothing else", () => {
  expect(local("localhost:8069/web").url).toBe("http://localhost:8069");
  expect(local("https://[::1]:8069").url).toBe("https://[::1]:8069");
  expect(() => local("http://192.0.2.1:8069")).toThrow(/not a public host/);
  expect(() => local("http://127.0.0.1.example")).toThrow(/must use HTTPS/);
});

describe("whatever is typed", () => {
  test("no spelling of an IP address passes", async () => {
    const spellings = fc.oneof(
      fc.ipV4(),
      fc.ipV4Extended(),
      fc.ipV6().map((ip) => `[${ip}]`),
    );
    const property = fc.property(spellings, fc.constantFrom("", ".", "..", ":8443"), (host, tail) => {
      expect(() => deployed(`https://${host}${tail}/web`)).toThrow(/not a public host|not a web address/);
    });
    await fc.assert(property, seeded);
  });

  test("what passes is a bare HTTPS origin that passes again, and no refusal repeats a password", async () => {
    const noise = fc.string({ unit: fc.constantFrom(..."ab1.:/\\@#?%[] -é") });
    const texts = fc.oneof(fc.webUrl({ withQueryParameters: true, withFragments: true }), noise, fc.domain());
    const property = fc.property(texts, fc.boolean(), (text, withLogin) => {
      let url = "";
      try {
        url = deployed(withLogin ? text.replace("//", "//me:hunter2@") : text).url;
      } catch (error) {
        expect(error.kind).toBe("invalid");
        expect(JSON.stringify(error)).not.toContain("hunter2");
        return;
      }
      expect(url).toMatch(/^https:\/\/[^/@?#]+\.[^/@?#]+$/);
      expect(deployed(url)).toEqual({ url });
    });
    await fc.assert(property, seeded);
  });
});
