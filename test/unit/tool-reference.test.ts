import { expect, test } from "vitest";
import { CATALOG } from "../../src/mcp/catalog.ts";
import { TOOLS } from "../../src/tools/registry.ts";

const INTRODUCTION = `# Tool reference

Generated from the tools' definitions, in the words that the model reads. To bring it up to date:
\`npm test -- test/unit/tool-reference.test.ts --update\`.

\`tools/list\` shows only the tools that the [policy](policy.md) and the connection allow, and adds the team's custom
tools. [Reading](reading.md), [Writing](writing.md) and [Files](files.md) have examples and limits.`;

const SHARED = {
  company: "The company to work in, by id or name",
  lang: "The language of names and texts, such as fr_FR",
  request_key: "A new value repeats a change on purpose. Without one, the same call within 10 minutes is not redone",
};

const code = (text) => `\`${text}\``;
const prose = (text = "") => text.replace(/[|<*]/g, "\\$&");

/** Padded as the formatter would. */
function table(head, rows) {
  const widths = head.map((_, index) => Math.max(...[head, ...rows].map((row) => row[index].length)));
  const line = (row) => `| ${row.map((cell, index) => cell.padEnd(widths[index])).join(" | ")} |`;
  return [head, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}

function typeOf({ type, items, enum: choices }) {
  if (choices) return choices.map(code).join(", ");
  return items ? `list of ${typeOf(items)}` : type;
}

function effectOf({ name, annotations: { readOnlyHint, destructiveHint } }) {
  if (readOnlyHint) return "Reads";
  if (TOOLS.find((tool) => tool.name === name).customizes) return "Customizes; builder and full profiles only";
  return destructiveHint ? "Writes; may overwrite or delete" : "Writes; only adds";
}

function section({ name, description, inputSchema: { properties, required = [] } }) {
  const { shape } = TOOLS.find((tool) => tool.name === name).schema;
  const rows = Object.entries(properties)
    .filter(([key]) => !(key in SHARED))
    .map(([key, property]) => {
      const fallback = shape[key].def.defaultValue;
      const omitted = fallback === undefined ? "" : code(JSON.stringify(fallback));
      return [code(key), typeOf(property), required.includes(key) ? "required" : omitted, prose(property.description)];
    });
  const shared = Object.keys(SHARED).filter((key) => key in properties);
  return [
    `## ${code(name)}`,
    prose(description),
    rows.length > 0 ? table(["Argument", "Type", "Default", "Meaning"], rows) : "It takes no arguments.",
    ...(shared.length > 0 ? [`It also takes ${shared.map(code).join(", ")}.`] : []),
  ];
}

test("docs/tools.md is up to date", async () => {
  const index = CATALOG.map((tool) => [`[${code(tool.name)}](#${tool.name})`, tool.title, effectOf(tool)]);
  const shared = Object.entries(SHARED).map(([key, meaning]) => [code(key), meaning]);
  const blocks = [
    INTRODUCTION,
    table(["Tool", "Title", "Effect"], index),
    table(["Shared argument", "Meaning"], shared),
    ...CATALOG.flatMap(section),
  ];
  await expect(`${blocks.join("\n\n")}\n`).toMatchFileSnapshot("../../docs/tools.md");
});
