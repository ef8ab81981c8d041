import type { Context } from "hono";
import { deleteCookie, setCookie } from "hono/cookie";
import type { Keyring } from "../secrets.ts";

const NAME = "flash";
const SECONDS = 60;

/** What the page after an action says, once. `secrets` are by label. */
export type Flash = { say?: string; secrets?: Record<string, string> };

/** It crosses the redirect in a sealed cookie, so a new secret is never stored or put into a URL. */
export function setFlash(c: Context, keyring: Keyring, path: string, flash: Flash): void {
  const sealed = keyring.seal(JSON.stringify({ ...flash, until: Date.now() + SECONDS * 1000 }), `flash${path}`);
  setCookie(c, NAME, sealed, { prefix: "host", httpOnly: true, sameSite: "Strict", maxAge: SECONDS });
}

export function takeFlash(c: Context, keyring: Keyring): Flash {
  const sealed = deleteCookie(c, NAME, { prefix: "host" });
  try {
    const { until, ...flash } = JSON.parse(keyring.open(sealed ?? "", `flash${c.req.path}`));
    return until > Date.now() ? flash : {};
  } catch {
    // There is none, or it was meant for another page.
    return {};
  }
}
