import { Parser } from "htmlparser2";

/** A browser without the rendering: it keeps cookies, and takes paths under `base`. */
export function visitor(base) {
  const jar = new Map();
  const cookie = () => [...jar].map((pair) => pair.join("=")).join("; ");
  async function read(response) {
    for (const header of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(header);
      if (value) jar.set(name, value);
      else jar.delete(name);
    }
    const html = await response.text();
    const text = textOf(html);
    return {
      status: response.status,
      headers: response.headers,
      location: response.headers.get("location"),
      html,
      text,
    };
  }
  const get = async (path, headers = {}) =>
    read(
      await fetch(new URL(path, base), {
        headers: { cookie: cookie(), accept: "text/html", ...headers },
        redirect: "manual",
      }),
    );
  const post = async (path, fields = {}, headers = {}) => {
    const own = { origin: new URL(base).origin, cookie: cookie(), accept: "text/html", ...headers };
    const body = new URLSearchParams(fields);
    if (!body.has("form")) body.set("form", path.split("/").at(-1));
    return read(await fetch(new URL(path, base), { method: "POST", headers: own, body, redirect: "manual" }));
  };
  /** For forms that must work. Gives the page that follows. */
  async function submit(path, fields = {}) {
    const answer = await post(path, fields);
    if (answer.status !== 303) throw new Error(`${path} gave ${answer.status}: ${answer.text}`);
    return get(answer.location);
  }
  return { jar, get, post, submit };
}

function textOf(html) {
  const parts = [];
  new Parser({ ontext: (text) => parts.push(text) }).end(html.replace(/<(style|script)>.*?<\/\1>/gs, ""));
  return parts.join("");
}

export const homeOf = (tenant) => tenant.url.replace(/mcp$/, "");

export async function signedIn(tenant, login, secret) {
  const browser = visitor(homeOf(tenant));
  await browser.submit("sign-in", { login, secret });
  return browser;
}

export async function operatorOf(gateway) {
  const browser = visitor(gateway.url);
  await browser.submit("/admin/sign-in/start", { secret: gateway.env.ADMIN_TOKEN });
  return browser;
}

/** The first text that the page offers for copying. */
export const copyable = ({ html }) => /class="copy"><code>(.*?)</.exec(html)?.[1];

/** What the page says beside a field. */
export const mistakeAt = ({ html }, name) =>
  textOf(new RegExp(`id="field-${name}-mistake">(.*?)</p>`, "s").exec(html)?.[1] ?? "");
