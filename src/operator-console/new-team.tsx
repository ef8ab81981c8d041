import { saveTenant } from "../admin/create-tenant.ts";
import { Form, Submit } from "../pages/form.tsx";
import type { Screen } from "../pages/screen.tsx";
import { OPERATOR } from "../tenant/update.ts";
import { planTeam, TeamFields } from "./team-form.tsx";
import type { GatewayVisit } from "./visit.tsx";

export const newTeam: Screen<GatewayVisit> = {
  path: "/new",
  title: "Add a team",
  view: () => (
    <Form action="create">
      <p>A team is one Odoo database, with its own connector URL, members and rules.</p>
      <TeamFields offersFull />
      <Submit>Add team</Submit>
    </Form>
  ),
  actions: {
    async create({ env }, field) {
      const { settings, found } = await planTeam(env, field);
      await saveTenant(env, settings, OPERATOR);
      return { say: `The team is added. ${found}`, to: `/admin/teams/${settings.slug}` };
    },
  },
};
