import type { Fields } from "../../pages/browser.ts";
import { Action, Choice, Form, Hidden, Input, Submit, TextArea } from "../../pages/form.tsx";
import { type Advice, jsonField, lines, mistake, parseForm } from "../../pages/form-input.ts";
import { Badge, Section, Table } from "../../pages/parts.tsx";
import type { Screen } from "../../pages/screen.tsx";
import { type CustomTool, customToolList } from "../../tools/custom-definition.ts";
import type { AdminVisit } from "../visit.tsx";

/** By a word of the rule's own message. */
const SCHEMA_RULES = Object.entries({
  items: 'is an array that does not say what it holds. Add "items".',
  unknown: 'requires a property that it does not have. Add it to "properties", or take it out of "required".',
  object: 'does not describe an object. Set its "type" to "object".',
});

const ADVICE: Advice = {
  name: "cannot be a tool's name. Use 3 to 64 lower-case letters, digits and underscores, starting with a letter. Avoid odoo_ at the start, search and fetch.",
  model: "is not a model's technical name. Give one such as res.partner.",
  groups: "is not an external ID. Give one such as base.group_user.",
  input_schema({ code, message }) {
    if (code === "invalid_key") return "cannot be an argument's name. Use letters, digits and underscores.";
    if (code !== "custom") return "is not a plain value. Give a text, a number, true or false.";
    const rule = SCHEMA_RULES.find(([word]) => message.includes(word));
    return rule?.[1] ?? `${message}, which the gateway adds itself. Rename that argument.`;
  },
};

export const tools: Screen<AdminVisit> = {
  path: "/tools",
  title: "Custom tools",
  view({ c, team, home }) {
    const all = team.settings.custom_tools;
    const edited = all.find(({ name }) => name === c.req.query("edit"));
    return (
      <>
        <p>
          A custom tool offers one of your Odoo's server actions to assistants. It runs as the person who calls it. The
          gateway cannot see what its code does.
        </p>
        <Table
          rows={all}
          empty="There are no custom tools."
          columns={{
            Tool: ({ name, description }) => (
              <>
                <a href={`${home}admin/tools?edit=${name}#edit`}>{name}</a> <small>{description}</small>
              </>
            ),
            Runs: ({ action_id, model }) => `Action ${action_id} on ${model}`,
            Access: ({ readonly }) => <Badge>{readonly ? "Reads" : "Changes"}</Badge>,
          }}
          action={({ name }) => (
            <Action action="remove" values={{ name }} about={name} look="danger">
              Remove
            </Action>
          )}
        />
        <Section title="Add or edit a tool" id="edit">
          <ToolForm tool={edited} />
        </Section>
      </>
    );
  },
  actions: {
    async save({ team, update }, field) {
      const tool = readTool(field);
      await update(() => {
        const others = team.settings.custom_tools.filter(({ name }) => name !== field("was"));
        if (others.some(({ name }) => name === tool.name)) {
          throw mistake(
            "name",
            `There is already a tool named ${tool.name}.`,
            "Choose another name, or edit that one.",
          );
        }
        const custom_tools = [...others, tool];
        if (customToolList.safeParse(custom_tools).success) return { custom_tools };
        throw mistake("name", `A team can have no more than ${others.length} custom tools.`, "Remove one first.");
      });
      return { say: `${tool.name} is saved. Apps see it when they next list their tools.` };
    },
    async remove({ team, update }, field) {
      await update(() => ({ custom_tools: team.settings.custom_tools.filter(({ name }) => name !== field("name")) }));
      return { say: "The tool is removed." };
    },
  },
};

function ToolForm({ tool }: { tool?: CustomTool }) {
  return (
    <Form action="save">
      <Hidden name="was" value={tool?.name ?? ""} />
      <Input name="name" label="Name" hint="In snake case, such as add_prospect." value={tool?.name} required />
      <Input name="title" label="Title" hint="Optional. Apps show it to people." value={tool?.title} />
      <TextArea
        name="description"
        label="Description"
        hint="Tells the assistant what it does and when to use it."
        value={tool?.description}
      />
      <Input name="model" label="Model" hint="The action's own, such as res.partner." value={tool?.model} required />
      <Input
        name="action_id"
        label="Server action ID"
        hint="The number in Odoo's address while the action is open."
        type="number"
        value={tool && String(tool.action_id)}
        required
      />
      <TextArea
        name="input_schema"
        label="Arguments"
        hint={'A JSON Schema. The action\'s code finds the values in env.context["mcp_args"].'}
        value={JSON.stringify(tool?.input_schema ?? { type: "object", properties: {} }, null, 2)}
        rows={6}
      />
      <TextArea
        name="groups"
        label="Only for these Odoo groups"
        hint="One external ID a line, such as base.group_user. With none, every member may use it."
        value={tool?.groups.join("\n")}
        rows={2}
      />
      <Choice
        name="readonly"
        label="It only reads"
        hint="It then runs without approval, and on read-only connections. The gateway takes your word for it."
        checked={tool?.readonly}
      />
      <Submit>Save tool</Submit>
    </Form>
  );
}

function readTool(field: Fields): CustomTool {
  return parseForm(
    customToolList.element,
    {
      name: field("name").trim(),
      title: field("title").trim() || undefined,
      description: field("description").trim(),
      model: field("model").trim(),
      action_id: Number(field("action_id")),
      input_schema: field("input_schema").trim() ? jsonField("input_schema", field("input_schema")) : undefined,
      groups: lines(field("groups")),
      readonly: field.all.has("readonly"),
    },
    ADVICE,
  );
}
