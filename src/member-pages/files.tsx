import { type Context, Hono } from "hono";
import type { Env } from "../env.ts";
import { Failure, type FailureBody, fromBody, unwrap } from "../failure.ts";
import { download, upload } from "../files/transfer.ts";
import { findTenant } from "../find-tenant.ts";
import { limitBody } from "../front-door.ts";
import { bearerOf } from "../input.ts";
import { readOwnForm, sessionCookie } from "../pages/browser.ts";
import { takesNoUpload, type Visitor } from "../pipeline/links.ts";
import { filePage } from "./file-page.tsx";
import { askToSignIn, signIn } from "./sign-in.tsx";

const PATH = "/t/:slug/files/:id";
const PURPOSE = {
  title: "Sign in for this file",
  before: "This link is for one user of",
  after: "Sign in as the person who asked for it.",
};

export const fileRoutes = new Hono<{ Bindings: Env }>()
  .get(PATH, async (c) => {
    const { slug, id } = c.req.param();
    const tenant = await findTenant(c.env, slug);
    const visitor = visitorOf(c, slug);
    const isPerson = !visitor.bearer && c.req.header("accept")?.includes("text/html");
    const opened = await tenant.openLink(visitor, id);
    if ("error" in opened && isPerson) {
      const { status, ...error } = opened.error;
      if (error.kind === "auth" || status) return askToSignIn(c, tenant, PURPOSE, status ? error : undefined);
    }
    const view = unwrap(opened);
    if (isPerson && (view.status !== "ready" || view.isUpload || c.req.query("page") !== undefined)) {
      return filePage(c, view);
    }
    if (view.status === "ready") return download(c.env.FILES, view.folder, view.content);
    c.header("cache-control", "no-store");
    if (view.status === "running") return c.json({ status: "running", ...view.progress }, 202, { "retry-after": "2" });
    if (view.status === "awaited") throw new Failure("invalid", "Nothing has been uploaded here yet.", "PUT the file.");
    if (view.outcome.error) throw fromBody(view.outcome.error as FailureBody);
    return c.json(view.outcome);
  })
  .post(PATH, limitBody(8), async (c) => {
    const tenant = await findTenant(c.env, c.req.param("slug"));
    return signIn(c, tenant, PURPOSE, await readOwnForm(c), `${c.req.path}?page`);
  })
  .put(PATH, async (c) => {
    const { slug, id } = c.req.param();
    const tenant = await findTenant(c.env, slug);
    const visitor = visitorOf(c, slug);
    // A cookie counts only from the gateway's own page.
    if (c.req.header("origin") !== visitor.origin) visitor.cookie = undefined;
    const view = unwrap(await tenant.openLink(visitor, id));
    if (view.status !== "awaited") throw takesNoUpload();
    const content = await upload(c.env.FILES, view.folder, c.req.raw, view.maxBytes);
    const received = await tenant.receiveUpload(visitor, id, content);
    if ("error" in received) await c.env.FILES.delete(content.parts.map((part) => view.folder + part));
    unwrap(received);
    return c.json({ file: id, size: content.size }, 201);
  });

function visitorOf(c: Context, slug: string): Visitor {
  const bearer = bearerOf(c.req.raw);
  return { bearer, cookie: sessionCookie(c, slug), origin: new URL(c.req.url).origin };
}
