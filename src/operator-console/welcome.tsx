import { Section } from "../pages/parts.tsx";
import type { Screen } from "../pages/screen.tsx";
import type { GatewayVisit } from "./visit.tsx";

/** Anyone may open it, so it names no team. */
export const welcome: Screen<GatewayVisit> = {
  path: "/",
  title: "Odoo gateway",
  view: ({ origin }) => (
    <>
      <p>This gateway lets assistants such as Claude and ChatGPT work in a team's Odoo.</p>
      <Section title="I am in a team">
        <p>
          Open <code>{origin}/t/&lt;team&gt;/</code>, with your team's short name, and sign in with your Odoo login and
          API key. The steps for each app are there. Whoever set the connector up knows the name.
        </p>
      </Section>
      <Section title="I run this gateway">
        <p>
          Add teams and invite them in <a href="/admin">the operator's console</a>.
        </p>
      </Section>
    </>
  ),
};
