import type { Context, Env, Hono } from "hono";
import type { Child } from "hono/jsx";
import { Failure } from "../failure.ts";
import type { Keyring } from "../secrets.ts";
import { type Fields, readOwnForm, statusOf } from "./browser.ts";
import { type Flash, setFlash, takeFlash } from "./flash.ts";
import { PageState, type Sent } from "./form.tsx";
import { Done, Problem, page } from "./page.tsx";
import { Copyable } from "./parts.tsx";
import { COPY_SCRIPT } from "./script.ts";

/** A request that has been let in. */
export type Visit = { c: Context; keyring: Keyring; navigation?: (path: string) => Child };

/** `to` is where the browser goes next, if not back to the page. */
export type Outcome = Flash & { to?: string };

/** One page of the console, with all that can be done on it. */
export type Screen<V extends Visit> = {
  path: string;
  title: string | ((visit: V) => string);
  view(visit: V, flash: Flash): Child | Promise<Child>;
  /** Each is a POST to `<path>/<name>`. */
  actions?: Record<string, (visit: V, field: Fields) => Outcome | Promise<Outcome>>;
  /** Each is a GET of `<path>/<name>`. */
  downloads?: Record<string, (visit: V) => Promise<Response>>;
};

/** Lets a request in, throws, or answers it with a redirect to where one signs in. */
export type Gate<V> = (c: Context) => Promise<V | Response>;

/** The one way that console routes are made, so that none can skip its gate, the origin check or the 303. */
export function serve<E extends Env, V extends Visit>(app: Hono<E>, base: string, gate: Gate<V>, screens: Screen<V>[]) {
  const entering = async (c: Context, answer: (visit: V) => Promise<Response>) => {
    const visit = await gate(c);
    return visit instanceof Response ? visit : answer(visit);
  };
  for (const screen of screens) {
    const route = base + screen.path;
    app.get(route, (c) => entering(c, (visit) => show(screen, visit, c.req.path, takeFlash(c, visit.keyring))));
    for (const [name, download] of Object.entries(screen.downloads ?? {})) {
      app.get(`${route}/${name}`, (c) => entering(c, download));
    }
    for (const [name, action] of Object.entries(screen.actions ?? {})) {
      app.post(`${route}/${name}`, async (c) => {
        const field = await readOwnForm(c);
        const path = c.req.path.slice(0, -`/${name}`.length);
        return entering(c, async (visit) => {
          try {
            const { to = path, ...flash } = await action(visit, field);
            if (flash.say || flash.secrets) setFlash(c, visit.keyring, new URL(to, c.req.url).pathname, flash);
            return c.redirect(to, 303);
          } catch (error) {
            if (!(error instanceof Failure)) throw error;
            return show(screen, visit, path, {}, { typed: field.all, error: error.toJSON() });
          }
        });
      });
    }
  }
}

async function show<V extends Visit>(screen: Screen<V>, visit: V, path: string, flash: Flash, sent?: Sent) {
  const view = await screen.view(visit, flash);
  const content = (
    <PageState.Provider value={{ path, sent }}>
      <Done say={flash.say} />
      <Problem error={sent?.error} />
      {view}
    </PageState.Provider>
  );
  const title = typeof screen.title === "string" ? screen.title : screen.title(visit);
  const extras = { navigation: visit.navigation?.(path), script: COPY_SCRIPT };
  return page(visit.c, title, content, sent?.error && statusOf(sent.error), extras);
}

export function Secrets({ flash: { secrets } }: { flash: Flash }) {
  if (!secrets) return null;
  return (
    <div class="notice">
      {Object.entries(secrets).map(([label, text]) => (
        <>
          <p>
            <strong>{label}</strong>
          </p>
          <Copyable text={text} what={label} />
        </>
      ))}
    </div>
  );
}
