import type { FailureBody } from "../failure.ts";
import type { KeyLabels } from "../odoo/compat/key-labels.ts";
import { Input, type Sent } from "./form.tsx";

export type SignInHelp = { odooUrl: string; takes: "key" | "password" | "either"; labels: KeyLabels };

const LABELS = { key: "API key", password: "Password", either: "API key or password" };

/** The field that a failed sign-in is about. An outage or a switched-off team is about none. */
export function signInPlace({ kind, place }: FailureBody): unknown {
  return place ?? (kind === "auth" || kind === "invalid" ? "secret" : undefined);
}

export function failedSignIn(typed: URLSearchParams, error: FailureBody): Sent {
  return { typed, error: { ...error, place: signInPlace(error) } };
}

export function CredentialFields({ help }: { help: SignInHelp }) {
  return (
    <>
      <Input name="login" label="Odoo login" required autocomplete="username" spellcheck={false} />
      <SecretField help={help} />
    </>
  );
}

export function SecretField({ help }: { help: SignInHelp }) {
  return (
    <>
      <Input name="secret" label={LABELS[help.takes]} type="password" required />
      {help.takes !== "password" && (
        <details>
          <summary>How to make an API key</summary>
          <ol>
            <li>
              {/* A link to the preferences themselves needs the user's id: without it, Odoo opens a new user. */}
              <a href={`${help.odooUrl}/web`} target="_blank" rel="noreferrer">
                Open your Odoo
              </a>
              , click your picture at the top right, and choose <strong>{help.labels.menu.join(" or ")}</strong>.
            </li>
            <li>
              On the <strong>{help.labels.tab}</strong> tab, choose <strong>{help.labels.button}</strong>.
            </li>
            <li>Confirm your password and name the key. If Odoo asks for a duration, choose a long one.</li>
            {help.labels.scope && (
              <li>
                If Odoo asks for a scope, choose <strong>{help.labels.scope}</strong>.
              </li>
            )}
            <li>Copy the key, and paste it above.</li>
          </ol>
        </details>
      )}
    </>
  );
}
