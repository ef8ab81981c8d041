import { createHash } from "node:crypto";
import type { Context } from "hono";
import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { FailureBody } from "../failure.ts";
import { isObject } from "../json.ts";
import { STYLE } from "./style.ts";

const allow = (source: string) => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

// No form-action: browsers apply it to every redirect after Allow, and a client's callback may redirect again.
const POLICY = `default-src 'none'; style-src ${allow(STYLE)}; base-uri 'none'; frame-ancestors 'none'`;
const HEADERS = {
  "x-frame-options": "DENY",
  "x-content-type-options": "nosniff",
  // With no-referrer, a form would be sent with the origin "null".
  "referrer-policy": "same-origin",
  "cache-control": "no-store",
};

export type Extras = {
  /** Comes before the content, which then takes the whole width. */
  navigation?: Child;
  /** Our own code, never anything that was typed. It may reach the gateway and nothing else. */
  script?: string;
};

export function page(
  c: Context,
  title: string,
  content: Child,
  status: ContentfulStatusCode = 200,
  { navigation, script }: Extras = {},
) {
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
        <body class={navigation ? "console" : undefined}>
          {navigation}
          <main id="main">
            <h1>{title}</h1>
            {content}
          </main>
          {script && <script>{raw(script)}</script>}
        </body>
      </html>
    </>
  );
  const policy = script ? `${POLICY}; script-src ${allow(script)}; connect-src 'self'; form-action 'self'` : POLICY;
  return c.html(document, status, { ...HEADERS, "content-security-policy": policy });
}

export function Done({ say }: { say?: string }) {
  if (!say) return null;
  return (
    <p class="notice done" role="status">
      {say}
    </p>
  );
}

export function Problem({
  error,
}: {
  error?: Pick<FailureBody, "message" | "fix"> & { cause?: unknown; problems?: unknown };
}) {
  if (!error) return null;
  const { problems } = isObject(error.cause) ? error.cause : error;
  const listed = Array.isArray(problems) ? problems : [];
  return (
    <div class="problem" role="alert">
      <p>
        <strong>{error.message}</strong>
      </p>
      {listed.length > 0 && (
        <ul>
          {listed.map((problem) => (
            <li>{isObject(problem) ? `Line ${problem.lines}: ${problem.problem}` : problem}</li>
          ))}
        </ul>
      )}
      <p>{error.fix}</p>
    </div>
  );
}
