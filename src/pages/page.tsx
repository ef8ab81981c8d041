import { createHash } from "node:crypto";
import type { Context } from "hono";
import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { FailureBody } from "../failure.ts";
import { STYLE } from "./style.ts";

const HEADERS = {
  // No form-action: browsers apply it to every redirect after Allow, and a client's callback may redirect again.
  "content-security-policy": `default-src 'none'; style-src 'sha256-${createHash("sha256").update(STYLE).digest("base64")}'; base-uri 'none'; frame-ancestors 'none'`,
  "x-frame-options": "DENY",
  "x-content-type-options": "nosniff",
  // With no-referrer, a form would be sent with the origin "null".
  "referrer-policy": "same-origin",
  "cache-control": "no-store",
};

export function page(c: Context, title: string, content: Child, status: ContentfulStatusCode = 200) {
  const document = (
    <>
      {raw("<!doctype html>")}
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <title>{title}</title>
          <style>{raw(STYLE)}</style>
        </head>
        <body>
          <main>
            <h1>{title}</h1>
            {content}
          </main>
        </body>
      </html>
    </>
  );
  return c.html(document, status, HEADERS);
}

export function Problem({ error }: { error?: Pick<FailureBody, "message" | "fix"> }) {
  if (!error) return null;
  return (
    <div class="problem" role="alert">
      <p>
        <strong>{error.message}</strong>
      </p>
      <p>{error.fix}</p>
    </div>
  );
}
