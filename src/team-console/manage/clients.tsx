import { failedWith } from "../../failure.ts";
import { newClient } from "../../oauth/clients.ts";
import { listClients, registerClient, removeClient } from "../../oauth/connections.ts";
import { Action, Choice, Form, Input, Submit, TextArea } from "../../pages/form.tsx";
import { lines, mistake, parseForm } from "../../pages/form-input.ts";
import { Badge, Section, Table, Time } from "../../pages/parts.tsx";
import { type Screen, Secrets } from "../../pages/screen.tsx";
import { settingsPatch } from "../../tenant/settings.ts";
import { afterRevoking } from "../grants-table.tsx";
import type { AdminVisit } from "../visit.tsx";

export const clients: Screen<AdminVisit> = {
  path: "/clients",
  title: "Apps",
  async view({ team, provider, origin }, flash) {
    const { clients, dcr_until } = team.settings;
    const isOpen = dcr_until > Date.now();
    return (
      <>
        <Secrets flash={flash} />
        <p>The OAuth clients that members may connect. Claude and ChatGPT are allowed from the start.</p>
        <Section title="Registration window">
          <p>
            {isOpen ? (
              <>
                <Badge tone="waiting">Open</Badge> until <Time at={dcr_until} />.
              </>
            ) : (
              <Badge>Closed</Badge>
            )}{" "}
            While it is open, any app can register itself, and then stays. Open it for an app that is refused, and
            connect that app within the hour.
          </p>
          <div class="buttons">
            <Action action="window" values={{ to: isOpen ? "closed" : "open" }}>
              {isOpen ? "Close now" : "Open for an hour"}
            </Action>
          </div>
        </Section>
        <Section title="Registered apps">
          <Table
            rows={await listClients(provider, origin)}
            empty="No app is registered."
            columns={{
              Name: ({ name }) => name,
              "Client ID": ({ client_id }) => <code>{client_id}</code>,
              "Returns to": ({ redirect_uris }) => redirect_uris.map((uri) => <div>{uri}</div>),
            }}
            action={({ client_id, name }) => (
              <Action action="remove" values={{ id: client_id }} about={name} look="danger">
                Remove
              </Action>
            )}
          />
        </Section>
        <Section title="Register an app by hand">
          <Form action="register">
            <Input name="name" label="Name" required maxlength={100} />
            <TextArea name="redirect_uris" label="Callback URLs" hint="One a line, as the app gives them." rows={2} />
            <Choice name="confidential" label="The app asks for a client secret too" />
            <Submit>Register</Submit>
          </Form>
        </Section>
        <Section title="Apps that need no registration">
          <Form action="allow">
            <TextArea
              name="clients"
              label="Metadata URLs"
              hint="One a line. One that ends in a slash allows all under it. Removing one stops its connections."
              value={clients.join("\n")}
              rows={7}
            />
            <Submit>Save</Submit>
          </Form>
        </Section>
      </>
    );
  },
  actions: {
    async window({ update }, field) {
      const dcr = field("to") === "open";
      await update(() => ({ dcr }));
      return { say: dcr ? "Apps can register themselves for an hour." : "Registration is closed." };
    },
    async register({ team, provider, origin, actor }, field) {
      const client = parseForm(newClient, {
        name: field("name"),
        redirect_uris: lines(field("redirect_uris")),
        confidential: field.all.has("confidential"),
      });
      const { client_id, client_secret } = await registerClient(team, provider, origin, client, actor).catch(
        (error: unknown) => {
          if (!failedWith(error, "invalid") || error.details.place !== "redirect_uris") throw error;
          const fix = "Give whole addresses that start with https://, or with http:// on the app's own computer.";
          throw mistake("redirect_uris", "One of these cannot be a callback URL.", fix);
        },
      );
      return {
        say: `The app is registered.${client_secret ? " Copy its secret now: it is not shown again." : ""}`,
        secrets: { "Client ID": client_id, ...(client_secret && { "Client secret": client_secret }) },
      };
    },
    async remove(visit, field) {
      const { team, provider, origin, actor } = visit;
      await removeClient(team, provider, origin, field("id"), actor);
      return afterRevoking(visit, "The app is removed, and its connections have ended.");
    },
    async allow({ update }, field) {
      const advice = { clients: "is not an HTTPS address. Give the whole URL, starting with https://." };
      await update(() => parseForm(settingsPatch, { clients: lines(field("clients")) }, advice));
      return { say: "The list is saved." };
    },
  },
};
