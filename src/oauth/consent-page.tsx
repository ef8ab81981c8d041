import type { ConsentDescription } from "@cloudflare/workers-oauth-provider";
import { CredentialFields, type SignInHelp } from "../pages/credential-fields.tsx";
import { FormState, type Sent } from "../pages/form.tsx";
import { Problem } from "../pages/page.tsx";
import { AccessFields } from "./access-fields.tsx";

type Props = {
  client: ConsentDescription;
  help: SignInHelp;
  mayWrite: boolean;
  sent?: Sent;
};

export function ConsentPage({ client, help, mayWrite, sent }: Props) {
  return (
    <>
      <dl>
        <dt>App</dt>
        <dd>
          <strong>{client.clientName}</strong>
          <br />
          <small>
            {client.clientDomain ? `published by ${client.clientDomain}` : "registered here; its name is not verified"}
          </small>
        </dd>
        <dt>Returns to</dt>
        <dd>
          <strong>{new URL(client.redirectUri).host}</strong>
        </dd>
        <dt>Your Odoo</dt>
        <dd>
          <strong>{new URL(help.odooUrl).host}</strong>
        </dd>
      </dl>
      {client.redirectIsLoopback && (
        <p class="notice">
          Access goes to a program on this computer. Go on only if you have just started signing in from it.
        </p>
      )}
      <Problem error={sent?.error} />
      <form method="post">
        <FormState.Provider value={sent}>
          <CredentialFields help={help} />
          <AccessFields mayWrite={mayWrite} />
        </FormState.Provider>
        <div class="buttons">
          <button type="submit" class="main" name="decision" value="allow">
            Allow
          </button>
          <button type="submit" name="decision" value="deny" formnovalidate>
            Cancel
          </button>
        </div>
        <p>
          <small>The gateway keeps your key encrypted. The app never sees it.</small>
        </p>
      </form>
    </>
  );
}
