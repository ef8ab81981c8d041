import type { Context } from "hono";
import { Failure, failedWith, type Settled, unwrap } from "../failure.ts";
import type { Provider } from "../oauth/provider.ts";
import { sessionCookie } from "../pages/browser.ts";
import { Navigation } from "../pages/navigation.tsx";
import type { Visit } from "../pages/screen.tsx";
import type { Grant } from "../store/grants.ts";
import type { SettingsPatch } from "../tenant/settings.ts";
import type { Team } from "../tenant/team.ts";
import { type Actor, requireTeamSettings, updateSettings } from "../tenant/update.ts";

/** A member's pages only need to know for the menu, and must not hang on an Odoo that is down. */
const MENU_CHECK_MS = 3000;

/** What the tenant's object gives its console. */
export type TeamBindings = {
  team: Team;
  provider: Provider;
  /** Runs in turn with the other edits of the settings. */
  edit: (task: () => Promise<unknown>) => Promise<Settled<unknown>>;
};

export type GuestVisit = Visit & { team: Team; origin: string; home: string };
export type MemberVisit = GuestVisit & { viewer: Grant; cookie: string; isAdmin: boolean };
export type AdminVisit = MemberVisit & {
  provider: Provider;
  actor: Actor;
  /** `change` is called when the settings are this edit's alone, so it may build on them. */
  update(change: () => SettingsPatch): Promise<void>;
};

export async function asGuest(c: Context<{ Bindings: TeamBindings }>): Promise<GuestVisit> {
  const { team } = c.env;
  team.requireUnsuspended();
  return { c, team, keyring: team.keyring, origin: new URL(c.req.url).origin, home: `/t/${team.settings.slug}/` };
}

/** Lets in even someone whose key Odoo has refused, so that they can replace it. */
export const asKeyHolder = (c: Context) => enter(c, "session");
export const asMember = (c: Context) => enter(c, "member");

/** Odoo is asked on every request, so a right that was taken away there is gone here. */
export async function asAdmin(c: Context<{ Bindings: TeamBindings }>): Promise<AdminVisit | Response> {
  const visit = await enter(c, "admin");
  if (visit instanceof Response) return visit;
  const { team, provider, edit } = c.env;
  const actor = { user: visit.viewer.login, client: "Console" };
  const apply = (patch: SettingsPatch) => {
    team.requireUnsuspended();
    requireTeamSettings(patch, team.settings.profile);
    return updateSettings(team, patch, actor);
  };
  return { ...visit, provider, actor, update: async (change) => void unwrap(await edit(() => apply(change()))) };
}

async function enter(c: Context, needs: "session" | "member" | "admin"): Promise<MemberVisit | Response> {
  const guest = await asGuest(c);
  const { team, home } = guest;
  const cookie = sessionCookie(c, team.settings.slug) ?? "";
  const grant = team.grants.bySession(cookie);
  const isAdmin = grant ? await askOdoo(team, grant, needs === "admin") : false;
  // Asking Odoo may have shown that the key is refused.
  const viewer = grant && team.grants.get(grant.id);
  if (!viewer || (!viewer.sealed_secret && needs !== "session")) {
    const { pathname, search } = new URL(c.req.url);
    const there = viewer ? `${home}key` : `${home}sign-in?${new URLSearchParams({ next: pathname + search })}`;
    if (c.req.method !== "POST") return c.redirect(there, 303);
    throw new Failure("auth", "This browser is not signed in, so nothing was changed.", "Open the page again.");
  }
  if (needs === "admin" && !isAdmin) {
    const fix = "A team admin is an administrator of Odoo, or someone that one has named in the console.";
    throw new Failure("access", `This is for team admins, and ${viewer.login} is not one.`, fix);
  }
  const visit = { ...guest, viewer, cookie, isAdmin };
  return { ...visit, navigation: (path) => <Menu visit={visit} path={path} /> };
}

async function askOdoo(team: Team, grant: Grant, mustKnow: boolean): Promise<boolean> {
  try {
    return await team.isAdmin(grant, mustKnow ? undefined : MENU_CHECK_MS);
  } catch (error) {
    if (failedWith(error, "auth") || (error instanceof Failure && !mustKnow)) return false;
    throw error;
  }
}

const MEMBER_PAGES = {
  "": "Connect",
  activity: "My activity",
  connections: "My connections",
  tokens: "My tokens",
  key: "My key",
  phone: "My phone",
};
const ADMIN_PAGES = {
  "admin/settings": "Settings",
  "admin/policy": "Policy",
  "admin/approvals": "Approvals",
  "admin/members": "Members",
  "admin/clients": "Apps",
  "admin/tools": "Custom tools",
  "admin/audit": "Audit",
  "admin/support": "Support",
};

function Menu({ visit: { team, home, viewer, isAdmin }, path }: { visit: MemberVisit; path: string }) {
  const links = (pages: Record<string, string>) =>
    Object.fromEntries(Object.entries(pages).map(([page, label]) => [home + page, label]));
  const groups = { You: links(MEMBER_PAGES), ...(isAdmin && { Team: links(ADMIN_PAGES) }) };
  const name = `Odoo · ${team.settings.slug}`;
  return <Navigation {...{ name, groups, path }} who={viewer.login} signOut={`${home}sign-out`} />;
}
