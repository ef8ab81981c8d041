import { Hono } from "hono";
import { adminApi } from "./admin/api.ts";
import { doctorRoutes } from "./admin/doctor.ts";
import type { Env } from "./env.ts";
import { notFound } from "./failure.ts";
import { frontDoor } from "./front-door.ts";
import { healthRoutes } from "./health.ts";
import { mcpRoutes } from "./mcp/endpoint.ts";
import { oauthRoutes } from "./mcp/oauth-routes.ts";
import { approvalRoutes } from "./member-pages/approvals.tsx";
import { fileRoutes } from "./member-pages/files.tsx";
import { teamRoutes } from "./member-pages/team.ts";
import { operatorConsole } from "./operator-console/routes.ts";
import { answerFailure } from "./pages/errors.tsx";

export { Tenant } from "../durable-objects/tenant.ts";

export default new Hono<{ Bindings: Env }>()
  // Before the front door, as it must answer when a secret is missing.
  .route("/", doctorRoutes)
  .use(frontDoor)
  .route("/", mcpRoutes)
  .route("/", oauthRoutes)
  .route("/", approvalRoutes)
  .route("/", fileRoutes)
  .route("/", adminApi)
  .route("/", teamRoutes)
  .route("/", operatorConsole)
  .route("/", healthRoutes)
  .notFound((c) =>
    answerFailure(
      notFound(
        "Nothing is at this address.",
        "A connector URL ends in /t/<team>/mcp, a team's console in /t/<team>/, and the operator's in /admin.",
      ),
      c,
    ),
  )
  .onError(answerFailure);
