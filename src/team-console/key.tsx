import { DAY_MS } from "../clock.ts";
import { Failure } from "../failure.ts";
import { sourceOf } from "../pages/browser.ts";
import { SecretField, signInPlace } from "../pages/credential-fields.tsx";
import { Choice, Form, Group, Submit } from "../pages/form.tsx";
import { blaming } from "../pages/form-input.ts";
import { counted, Time } from "../pages/parts.tsx";
import type { Screen } from "../pages/screen.tsx";
import { type KeyExpiry, keyExpiry, replaceKey } from "../tenant/key.ts";
import { signInHelp } from "../tenant/sign-in.ts";
import { ownGrants } from "./grants-table.tsx";
import type { MemberVisit } from "./visit.tsx";

const WARNING_MS = 14 * DAY_MS;

export const key: Screen<MemberVisit> = {
  path: "/key",
  title: "Replace my key",
  async view(visit) {
    const { team, viewer } = visit;
    const [expiry, help] = await Promise.all([expiryOf(visit), signInHelp(team)]);
    const others = ownGrants(visit).filter(({ id, kind }) => id !== viewer.id && kind !== "browser");
    return (
      <>
        {!viewer.sealed_secret && (
          <p class="notice">Odoo no longer accepts your key: it has expired or been deleted. Give a new one.</p>
        )}
        {expiry && (
          <p class={isNear(expiry) ? "notice" : undefined}>
            <Expiry expiry={expiry} />
          </p>
        )}
        <p>
          Give a new key of <strong>{viewer.login}</strong>, and the apps and tokens that you tick go on with it. Your
          other browsers are signed out.
        </p>
        <Form action="replace">
          <SecretField help={help} />
          {others.length > 0 && (
            <Group
              name="id"
              label="Use it for"
              hint="Tick only those that you made yourself: anyone who had the old key could have made one. The others stop when you delete their key in Odoo."
            >
              {others.map(({ id, client, created_at, sealed_secret }) => (
                <Choice
                  name="id"
                  value={id}
                  label={client}
                  hint={
                    <>
                      Since <Time at={created_at} />
                      {!sealed_secret && ". Its key is refused."}
                    </>
                  }
                />
              ))}
            </Group>
          )}
          <Submit>Replace key</Submit>
        </Form>
      </>
    );
  },
  actions: {
    async replace(visit, field) {
      const { c, team, viewer, cookie } = visit;
      const request = { secret: field("secret"), source: sourceOf(c), cookie, ids: field.all.getAll("id") };
      await blaming(signInPlace, () => replaceKey(team, viewer, request));
      const secrets = ownGrants(visit).map((grant) => team.grants.secretOf(grant));
      const current = team.grants.secretOf(team.grants.get(viewer.id) ?? viewer);
      const left = secrets.filter((secret) => secret !== current).length;
      const rest = `${counted(left, "connection")} did not get it: give it again for any that you want to keep. Then`;
      return { say: `Your key is replaced. ${left > 0 ? rest : "Now"} delete the old key in Odoo.` };
    },
  },
};

/** Nothing if Odoo cannot say, which is no reason to keep the page from its visitor. */
export async function expiryOf({ team, viewer }: MemberVisit): Promise<KeyExpiry> {
  return keyExpiry(team, viewer).catch((error: unknown) => {
    if (error instanceof Failure) return undefined;
    throw error;
  });
}

export function KeyWarning({ expiry, href }: { expiry: KeyExpiry; href: string }) {
  if (!expiry || !isNear(expiry)) return null;
  return (
    <p class="notice">
      <Expiry expiry={expiry} /> <a href={href}>Replace it</a> before then, and your connections keep working.
    </p>
  );
}

function isNear({ moment }: NonNullable<KeyExpiry>): boolean {
  return moment.epochMilliseconds < Date.now() + WARNING_MS;
}

function Expiry({ expiry: { moment, isOneOfSeveral } }: { expiry: NonNullable<KeyExpiry> }) {
  return (
    <>
      {isOneOfSeveral ? "One of your Odoo keys, which may be the one in use here," : "Your Odoo key"} expires on{" "}
      <Time at={moment.epochMilliseconds} />.
    </>
  );
}
