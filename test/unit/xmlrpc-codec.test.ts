import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { decodeResponse, encodeCall } from "../../src/odoo/transport/xmlrpc-codec.ts";

const RUNS = { seed: 20270102, numRuns: 200 };

const reply = (value: string) => `<methodResponse><params><param>${value}</param></params></methodResponse>`;
const typed = (inner: string) => reply(`<value>${inner}</value>`);
const encoded = (value: unknown) => /<param>(.*)<\/param>/s.exec(encodeCall("m", [value]))?.[1] ?? "";
const member = (name: string, inner: string) => `<member><name>${name}</name><value>${inner}</value></member>`;
const fault = (members: string) =>
  `<methodResponse><fault><value><struct>${members}</struct></value></fault></methodResponse>`;

// Laid out as Python's xmlrpc.client writes it.
const PYTHON_REPLY = `<?xml version='1.0'?>
<methodResponse>
<params>
<param>
<value><array><data>
<value><struct>
<member>
<name>id</name>
<value><int>7</int></value>
</member>
<member>
<name>name</name>
<value><string>R&amp;D &lt;b&gt;\r\n</string></value>
</member>
<member>
<name>parent_id</name>
<value><nil/></value></member>
</struct></value>
</data></array></value>
</param>
</params>
</methodResponse>
`;

const text = fc.string({ unit: fc.constantFrom(..."a1 \t\r\n<>&;#]\"'é\u0085\u2028\uFEFF😀", "]]>", "&amp;") });
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, false),
    text,
    fc.maxSafeInteger(),
    fc.double({ noNaN: true, noDefaultInfinity: true }).filter((number) => !Object.is(number, -0)),
    fc.array(tie("value"), { maxLength: 4 }),
    fc.array(fc.tuple(text, tie("value")), { maxLength: 4 }).map(Object.fromEntries),
  ),
}));

describe("encodeCall", () => {
  it("writes a whole call", () => {
    expect(encodeCall("execute_kw", ["db", [true]])).toBe(
      '<?xml version="1.0"?><methodCall><methodName>execute_kw</methodName><params>' +
        "<param><value><string>db</string></value></param>" +
        "<param><value><array><data><value><boolean>1</boolean></value></data></array></value></param>" +
        "</params></methodCall>",
    );
  });

  it.each<[unknown, string]>([
    [null, "<nil/>"],
    [-(2 ** 31), "<int>-2147483648</int>"],
    [2 ** 31, "<i8>2147483648</i8>"],
    [1e21, "<double>1e+21</double>"],
    [0.1, "<double>0.1</double>"],
    ["", "<string></string>"],
    [" <a>&\r\n😀", "<string> &lt;a&gt;&amp;&#13;\n😀</string>"],
    [[undefined], "<array><data><value><nil/></value></data></array>"],
    [{ skipped: undefined, "a<": false }, `<struct>${member("a&lt;", "<boolean>0</boolean>")}</struct>`],
  ])("writes %j", (input, xml) => {
    expect(encoded(input)).toBe(`<value>${xml}</value>`);
  });

  it.each([
    ["\0", "U+0000"],
    ["\v", "U+000B"],
    ["\uD83D", "U+D83D"],
    ["\uDE00", "U+DE00"],
    ["\uFFFF", "U+FFFF"],
  ])("refuses %j by name, without quoting the text", (character, name) => {
    const failure = expect.objectContaining({
      kind: "invalid",
      message: `A text holds ${name} at character 7, which XML-RPC cannot carry.`,
      fix: expect.stringContaining(`Remove ${name}`),
    });
    expect(() => encoded([`secret${character}`])).toThrow(failure);
    expect(() => encoded({ [`secret${character}`]: 1 })).toThrow(failure);
  });

  it("refuses what is not a JSON value", () => {
    expect(() => encoded(Number.NaN)).toThrow(expect.objectContaining({ kind: "invalid" }));
    expect(() => encoded(new Date(0))).toThrow(TypeError);
  });
});

describe("decodeResponse", () => {
  it("reads a reply from Python", () => {
    expect(decodeResponse(PYTHON_REPLY)).toEqual({ value: [{ id: 7, name: "R&D <b>\r\n", parent_id: null }] });
  });

  it.each<[string, unknown]>([
    ["", ""],
    [" untyped\n", " untyped\n"],
    ["<string/>", ""],
    ["\n <string> \t </string >\n", " \t "],
    ["<nil />", null],
    ["<i4> -7 </i4>", -7],
    ["<i8>9007199254740991</i8>", Number.MAX_SAFE_INTEGER],
    ["<int>9007199254740993</int>", JSON.parse("9007199254740993")],
    ["<double>1e-07</double>", 1e-7],
    ["<double>-inf</double>", Number.NEGATIVE_INFINITY],
    ["<double>nan</double>", Number.NaN],
    ["<boolean>0</boolean>", false],
    ["&lt;&gt;&quot;&apos;&amp;lt;&#13;&#x1F600;&#128;", "<>\"'&lt;\r😀\x80"],
    ["a<![CDATA[<b>&amp;]]]]><![CDATA[>]]><!-- note -->c", "a<b>&amp;]]>c"],
    ["<string>Odoo 14 leaves \v in</string>", "Odoo 14 leaves \v in"],
    ["<base64>\nYUdWc2JH\nOD0=\n</base64>", "aGVsbG8="],
    ["<base64>w6k=</base64>", "é"],
    ["<base64>6Q==</base64>", "é"],
    ["<dateTime.iso8601>20270102T03:04:05</dateTime.iso8601>", "2027-01-02 03:04:05"],
    ["<array><data/></array>", []],
    ["<struct>\n</struct>", {}],
  ])("reads %j", (inner, expected) => {
    expect(decodeResponse(typed(inner))).toEqual({ value: expected });
  });

  it("allows a declared encoding", () => {
    expect(decodeResponse(`<?xml version="1.0" encoding="UTF-8" ?>${typed("a")}`)).toEqual({ value: "a" });
  });

  it("keeps __proto__ as a plain key", () => {
    const json = '{"__proto__":{"admin":true}}';
    expect(JSON.stringify(decodeResponse(reply(encoded(JSON.parse(json)))))).toBe(`{"value":${json}}`);
  });

  it("reads faults with either kind of code", () => {
    const denied = member("faultString", "<string>Denied</string>");
    expect(decodeResponse(fault(member("faultCode", "<int>3</int>") + denied))).toEqual({
      fault: { code: 3, text: "Denied" },
    });
    expect(decodeResponse(fault(member("faultCode", "AccessDenied") + denied))).toEqual({
      fault: { code: "AccessDenied", text: "Denied" },
    });
  });

  it.each([
    ...["", "1.5", "0x10", "1e3", "1 2"].map((number) => `<int>${number}</int>`),
    ...["", "1,5", "1e", "Infinity"].map((number) => `<double>${number}</double>`),
    ...["&", "&amp", "&nbsp;", "&#0;", "&#xD800;", "&#x110000;", "&#X41;", "a < b", "<>", "</>", "]]>"],
    ...["<!-- a -- b -->", "<!-- a --!>", "<!DOCTYPE x>", "<?xml version='1.0'?>", "<![CDATA[a", "<//>"],
    ...["<int>1</i4>", "<int>1", "</int>", "<int>1</ int>", "<int>1</int x>", "<INT>1</INT>", "<nil//>", "<nil/ >"],
    ...["<int/>1", "a<int>1</int>", "<int>1</int><int>2</int>", '<int a="b">1</int>', "<string><b>a</b></string>"],
    "<boolean>true</boolean>",
    "<nil>0</nil>",
    "<base64>a!</base64>",
    "<dateTime.iso8601>today</dateTime.iso8601>",
    "<constructor/>",
    "<name>a</name>",
    "<value>a</value>",
    "<array></array>",
    "<array><data><int>1</int></data></array>",
    "<struct><member><name>a</name></member></struct>",
    "<struct><member><value>1</value><name>a</name></member></struct>",
  ])("rejects the value %j", (inner) => {
    expect(decodeResponse(typed(inner))).toBeUndefined();
  });

  it.each([
    "<!DOCTYPE html><html><body>502 Bad Gateway</body></html>",
    '{"result":1}',
    "<methodResponse/>",
    "<methodResponse><params/></methodResponse>",
    reply("<value>1</value></param><param><value>2</value>"),
    encodeCall("m", [1]),
    fault(member("faultCode", "<int>1</int>")),
    `junk${typed("a")}`,
    `<?xml version='1.0?>${typed("a")}`,
    ...[
      "junk",
      "<",
      "</",
      "<a",
      "<a>",
      "<a/",
      "<?",
      "<!",
      "<!--",
      "<![CDATA[",
      "<![CDATA[]]>",
      "&#32;",
      typed("a"),
    ].map((junk) => typed("a") + junk),
  ])("rejects the document %j", (xml) => {
    expect(decodeResponse(xml)).toBeUndefined();
  });

  it("reads back whatever encodeCall writes", async () => {
    await fc.assert(
      fc.property(value, (value) => {
        expect(decodeResponse(reply(encoded(value)))).toEqual({ value });
      }),
      RUNS,
    );
  });

  it("rejects every cut-off reply", async () => {
    const accepted = (xml: string) =>
      Array.from({ length: xml.length }, (_, end) => xml.slice(0, end)).filter(decodeResponse);
    expect(accepted(PYTHON_REPLY.trimEnd())).toEqual([]);
    expect(accepted(fault(member("faultCode", "<![CDATA[a]]>") + member("faultString", "<!--b-->")))).toEqual([]);
    await fc.assert(
      fc.property(value, (value) => accepted(reply(encoded(value))).length === 0),
      { ...RUNS, numRuns: 30 },
    );
  });

  it("does not recurse on deep nesting", () => {
    const xml = typed("<array><data><value>".repeat(20_000) + "</value></data></array>".repeat(20_000));
    expect(decodeResponse(xml) !== undefined).toBe(true);
  });
});
