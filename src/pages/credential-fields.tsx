export type SignInHelp = { odooUrl: string; takes: "key" | "password" | "either" };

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
              <a href={`${help.odooUrl}/web#action=base.action_res_users_my`} target="_blank" rel="noreferrer">
                Open your Odoo
              </a>
              , click your picture at the top right, and choose My Preferences (or My Profile).
            </li>
            <li>Under Security (or Account Security), choose Add API Key (or New API Key).</li>
            <li>Name it, choose how long it lasts, and paste the key above.</li>
          </ol>
        </details>
      )}
    </>
  );
}
