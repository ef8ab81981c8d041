import type { Context } from "hono";
import { asFailure } from "../failure.ts";
import { statusOf } from "./browser.ts";
import { Problem, page } from "./page.tsx";

/** Any error, as a page for a browser and as JSON for a program. */
export function answerFailure(thrown: unknown, c: Context) {
  const failure = asFailure(thrown).toJSON();
  const status = statusOf(failure);
  const { status: _status, ...error } = failure;
  if (error.retry_after_s) c.header("retry-after", String(error.retry_after_s));
  const isBrowser = c.req.header("accept")?.includes("text/html");
  return isBrowser ? page(c, "That did not work", <Problem error={error} />, status) : c.json({ error }, status);
}
