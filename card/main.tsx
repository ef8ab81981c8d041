// The MCP App that draws a tool's result in the chat. It reads the same text block as the model does.
import { applyDocumentTheme, applyHostStyleVariables, type McpUiHostContext } from "@modelcontextprotocol/ext-apps";
import { createRoot } from "hono/jsx/dom/client";
import { Card } from "./card.tsx";
import { host } from "./host.ts";
import { parseResult } from "./result.ts";

const root = createRoot(document.querySelector("main") as HTMLElement);
let model: string | undefined;

function matchHost({ theme, styles }: McpUiHostContext = {}): void {
  if (theme) applyDocumentTheme(theme);
  if (styles?.variables) applyHostStyleVariables(styles.variables);
}

host.addEventListener("hostcontextchanged", matchHost);
host.addEventListener("toolinput", ({ arguments: args }) => {
  model = typeof args?.model === "string" ? args.model : undefined;
});
host.addEventListener("toolresult", ({ content }) => {
  const text = content.find((block) => block.type === "text")?.text ?? "There is no result to show.";
  const result = parseResult(text);
  const title = host.getHostContext()?.toolInfo?.tool.title ?? "Odoo";
  root.render(result ? <Card result={result} title={title} model={model} /> : <p>{text}</p>);
});
host.addEventListener("toolcancelled", () =>
  root.render(<p>The chat stopped waiting for this call. A change that was already sent may still have been saved.</p>),
);

root.render(<p class="soft">Asking Odoo…</p>);
await host.connect();
matchHost(host.getHostContext());
