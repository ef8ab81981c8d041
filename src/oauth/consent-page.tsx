import type { ConsentDescription } from "@cloudflare/workers-oauth-provider";
import type { FailureBody } from "../failure.ts";
import { CredentialFields, type SignInHelp } from "../pages/credential-fields.tsx";
import { Problem } from "../pages/page.tsx";
import { DURATIONS } from "./durations.ts";

export type ConsentForm = { login?: string; access?: string; duration?: string };

type Props = {
  client: ConsentDescription;
  help: SignInHelp;
  mayWrite: boolean;
  form: ConsentForm;
  error?: FailureBody;
};

export function ConsentPage({ client, help, mayWrite, form, error }: Props) {
  const writes = mayWrite && form.access !== "read";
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
      <Problem error={error} />
      <form method="post">
        <CredentialFields help={help} login={form.login} />
        <fieldset>
          <legend>Access, within your own rights in Odoo</legend>
          {mayWrite && (
            <label>
              <input type="radio" name="access" value="write" checked={writes} />
              Read and write
            </label>
          )}
          <label>
            <input type="radio" name="access" value="read" checked={!writes} />
            Read only
          </label>
        </fieldset>
        <label>
          Stay connected for
          <select name="duration">
            {Object.entries(DURATIONS).map(([value, label]) => (
              <option value={value} selected={value === (form.duration || "month")}>
                {label}
              </option>
            ))}
          </select>
        </label>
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
