import type { Child } from "hono/jsx";
import { isLoopback } from "../odoo/address.ts";
import { Problem } from "../pages/page.tsx";
import { Copyable, counted, Section } from "../pages/parts.tsx";
import type { Screen } from "../pages/screen.tsx";
import { LOCKED } from "../pipeline/call.ts";
import { tenantUrls } from "../urls.ts";
import { expiryOf, KeyWarning } from "./key.tsx";
import type { MemberVisit } from "./visit.tsx";

export const connect: Screen<MemberVisit> = {
  path: "/",
  title: "Connect your assistant",
  async view(visit) {
    const { team, origin, home, viewer } = visit;
    const { slug, url, enabled } = team.settings;
    const { connector } = tenantUrls(origin, slug);
    const isOnLoopback = isLoopback(new URL(origin).hostname);
    const waiting = team.changes.open("pending").filter(({ uid }) => uid === viewer.uid).length;
    return (
      <>
        {!enabled && <p class="notice">This team's connector is switched off. A team admin can switch it on.</p>}
        {team.isLocked && <Problem error={{ message: LOCKED.why, fix: LOCKED.remedy }} />}
        <KeyWarning expiry={await expiryOf(visit)} href={`${home}key`} />
        {waiting > 0 && (
          <p class="notice">
            Waiting for approval: <a href={`${home}activity`}>{counted(waiting, "change")}</a> that you asked for.
          </p>
        )}
        <p>
          Add this connector URL to your app. The assistant then works in <strong>{new URL(url).host}</strong> as you,
          with your own rights{team.policyFor().readonlyBy && ", and can only read"}.
        </p>
        <Copyable text={connector} what="the connector URL" />
        {isOnLoopback && (
          <p class="notice">
            <strong>Claude and ChatGPT cannot reach this URL.</strong> They connect from their own servers, and it works
            only for apps on this computer, such as Claude Code. Deploy the gateway, or put an HTTPS tunnel in front and
            start the gateway with <code>PUBLIC_URL</code> set to the tunnel's address. Then open this page at that
            address.
          </p>
        )}
        <Steps app="Claude" isOutOfReach={isOnLoopback}>
          <li>
            Open <strong>Customize → Connectors</strong> and choose <strong>Add custom connector</strong>. On a Team or
            Enterprise plan, an owner adds it for everyone.
          </li>
          <li>Name it, paste the URL, and choose Add, then Connect.</li>
          <li>Give your Odoo login and API key, and choose Allow.</li>
        </Steps>
        <Steps app="Claude Code">
          <li>
            In a terminal, run:
            <Copyable text={`claude mcp add --transport http odoo-${slug} ${connector}`} what="the command" />
          </li>
          <li>
            In Claude Code, type <code>/mcp</code>, choose the server, and sign in.
          </li>
        </Steps>
        <Steps app="ChatGPT" isOutOfReach={isOnLoopback}>
          <li>
            On the web, open <strong>Plugins</strong>, then <strong>+</strong> and{" "}
            <strong>Add custom MCP server</strong>. Your plan and workspace must allow it.
          </li>
          <li>
            Name it, paste the URL, choose OAuth, and then <strong>Create as a plugin</strong>.
          </li>
          <li>Give your Odoo login and API key, and choose Allow.</li>
        </Steps>
        <Steps app="n8n">
          <li>
            <a href={`${home}tokens`}>Make a token</a>.
          </li>
          <li>
            In an <strong>MCP Client Tool</strong> node, paste the URL as the endpoint. Choose{" "}
            <strong>HTTP Streamable</strong> and <strong>Bearer Auth</strong>, with the token.
          </li>
        </Steps>
        <Steps app="Another app">
          <li>
            Before you add it, {visit.isAdmin ? "open" : "ask a team admin to open"} the registration window under{" "}
            {visit.isAdmin ? <a href={`${home}admin/clients`}>Apps</a> : <strong>Apps</strong>}. Otherwise the app may
            say that the server "does not support dynamic client registration".
          </li>
          <li>
            Within the hour, paste the URL and sign in. If the app was refused before, remove it and add it again.
          </li>
        </Steps>
      </>
    );
  },
};

function Steps({ app, isOutOfReach, children }: { app: string; isOutOfReach?: boolean; children: Child }) {
  return (
    <Section title={app}>
      {isOutOfReach && <p class="soft">Needs a public address first: see above.</p>}
      <ol>{children}</ol>
    </Section>
  );
}
