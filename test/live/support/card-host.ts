import axe from "axe-core";
import { buildSync } from "esbuild";
import { afterAll, onTestFinished } from "vitest";
import { launchChromium } from "./browser.ts";

/** What the MCP Apps specification has a host enforce on a card that declares no domain. */
const POLICY =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; media-src 'self' data:; connect-src 'none'";

const [{ text: BRIDGE }] = buildSync({
  entryPoints: ["@modelcontextprotocol/ext-apps/app-bridge"],
  bundle: true,
  globalName: "sdk",
  write: false,
}).outputFiles;

/** Runs in the page, as the chat client would. */
async function mount({ html, hostContext, args, result, opensLinks }) {
  const frame = document.querySelector("iframe");
  const bridge = new sdk.AppBridge(null, { name: "test", version: "1" }, { openLinks: {} }, { hostContext });
  Object.assign(window, { bridge, opened: [], sent: new Set() });
  addEventListener("message", ({ data }) => data.method && window.sent.add(data.method));
  bridge.onopenlink = async ({ url }) => {
    if (opensLinks) window.opened.push(url);
    return { isError: !opensLinks };
  };
  bridge.onsizechange = ({ height }) => frame.setAttribute("height", height);
  const initialized = new Promise((resolve) => bridge.addEventListener("initialized", resolve));
  await bridge.connect(new sdk.PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
  await initialized;
  await bridge.sendToolInput({ arguments: args });
  await bridge.sendToolResult(result);
}

/** Chromium for the rest of this file. Gives a function that calls a tool and shows its card under the SDK's bridge. */
export async function useCardHost() {
  const browser = await launchChromium();
  afterAll(() => browser.close());

  return async (user, name, args, { theme = "light", width = 720, opensLinks = true, instead = undefined } = {}) => {
    const ask = async (method, params) => (await (await user.post(method, params)).json()).result;
    const tool = (await user.tools()).find((tool) => tool.name === name);
    const { contents } = await ask("resources/read", { uri: tool._meta.ui.resourceUri });
    const result = instead ?? (await ask("tools/call", { name, arguments: args }));

    const page = await browser.newPage({ viewport: { width, height: 2000 } });
    onTestFinished(() => page.close());
    const mishaps = [];
    page.on("request", (request) => mishaps.push(request.url()));
    page.on("pageerror", ({ message }) => mishaps.push(message));
    page.on("console", (message) => message.type() === "error" && mishaps.push(message.text()));
    await page.setContent(`<body style="margin:0">
      <iframe sandbox="allow-scripts" style="display:block;border:0;width:100%"></iframe>`);
    await page.addScriptTag({ content: BRIDGE });
    const hostContext = { theme, locale: "en-US", timeZone: "UTC", toolInfo: { tool } };
    const html = contents[0].text.replace(
      "<head>",
      `<head><meta http-equiv="content-security-policy" content="${POLICY}">`,
    );
    await page.evaluate(mount, { html, hostContext, args, result, opensLinks });
    const frame = page.frames()[1];
    await frame.getByText("Asking Odoo").waitFor({ state: "detached" });

    return {
      page,
      frame,
      result,
      data: instead ? undefined : JSON.parse(result.content[0].text),
      text: () => frame.locator("main").innerText(),
      opened: () => page.evaluate(() => window.opened),
      sent: () => page.evaluate(() => [...window.sent].sort()),
      /** Requests, errors, breaches of the policy, axe's findings, and content that sticks out sideways. */
      async faults() {
        await frame.evaluate(axe.source);
        const { violations } = await frame.evaluate(() => window.axe.run());
        const overflows = await frame.evaluate(() => document.documentElement.scrollWidth > innerWidth);
        const findings = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
        return [...mishaps, ...findings, ...(overflows ? ["wider than its frame"] : [])];
      },
    };
  };
}
