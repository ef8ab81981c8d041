import { vi } from "vitest";
import { operatorConsole } from "../../../src/operator-console/routes.ts";
import { teamConsole } from "../../../src/team-console/routes.ts";

// It loads only on workerd, and listing the routes runs none of it.
vi.mock("@cloudflare/workers-oauth-provider", () => ({}));

/** Every route of the console, from its routers. */
export const ROUTES = [...operatorConsole.routes, ...teamConsole.routes]
  .filter(({ method }) => method !== "ALL")
  .map(({ method, path }) => ({ method, path }));
