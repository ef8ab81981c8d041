import { Hono } from "hono";
import type { Env } from "../env.ts";
import { limitBody } from "../front-door.ts";
import { readOwnForm } from "../pages/browser.ts";
import { serve } from "../pages/screen.tsx";
import { invitations } from "./invitations.tsx";
import { invited } from "./invited.tsx";
import { newTeam } from "./new-team.tsx";
import { signIn } from "./sign-in.tsx";
import { team } from "./team.tsx";
import { teams } from "./teams.tsx";
import { asAnyone, asOperator, signOperatorOut } from "./visit.tsx";
import { welcome } from "./welcome.tsx";

export const operatorConsole = new Hono<{ Bindings: Env }>()
  .use("/admin/*", limitBody(256))
  .use("/invitations/*", limitBody(256))
  .get("/admin/", (c) => c.redirect("/admin", 303))
  .post("/admin/sign-out", async (c) => {
    await readOwnForm(c);
    await signOperatorOut(c);
    return c.redirect("/admin/sign-in", 303);
  });

serve(operatorConsole, "", asAnyone, [welcome, invited]);
serve(operatorConsole, "/admin", asAnyone, [signIn]);
serve(operatorConsole, "/admin", asOperator, [teams, newTeam, team, invitations]);
