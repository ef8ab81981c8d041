import type { KeyLabels } from "../odoo/compat/key-labels.ts";

export type SignInHelp = { odooUrl: string; takes: "key" | "password" | "either"; labels: KeyLabels };

const LABELS = { key: "API key", password: "Password", either: "API key or password" };

export function CredentialFields({ help, login }: { help: SignInHelp; login?: string }) {
  return (
    <>
      <label>
        Odoo login
        <input name="login" value={login} required autocomplete="username" autocapitalize="none" spellcheck={false} />
      </label>
      <label>
        {LABELS[help.takes]}
        <input name="secret" type="password" required autocomplete="off" />
      </label>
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
            <li>Copy the key, and paste it above.</li>
          </ol>
        </details>
      )}
    </>
  );
}
