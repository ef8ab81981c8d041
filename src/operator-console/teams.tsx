import { stubOf } from "../find-tenant.ts";
import { describeVersion } from "../pages/odoo-version.ts";
import { Table } from "../pages/parts.tsx";
import { profileLabel } from "../pages/profiles.tsx";
import type { Screen } from "../pages/screen.tsx";
import { listTenants } from "../store/registry.ts";
import { HealthBadge, healthOf, Use } from "./health.tsx";
import type { GatewayVisit } from "./visit.tsx";

const PAGE = 25;

export const teams: Screen<GatewayVisit> = {
  path: "",
  title: "Teams",
  async view({ c, env }) {
    const found = await listTenants(env.DB, c.req.query("after") ?? "", PAGE + 1);
    const rows = await Promise.all(
      found.slice(0, PAGE).map(async ({ slug, object_id }) => {
        const health = await healthOf(stubOf(env, object_id));
        return { slug, health, known: "value" in health ? health.value : undefined };
      }),
    );
    return (
      <>
        <Table
          rows={rows}
          empty="There are no teams yet. Add one, or invite a team to add its own."
          columns={{
            Team: ({ slug, known }) => (
              <>
                <a href={`/admin/teams/${slug}`}>{slug}</a>
                {known && <small>{profileLabel(known.settings.profile)}</small>}
              </>
            ),
            Odoo: ({ known }) =>
              known && (
                <>
                  {new URL(known.settings.url).host} <small>{describeVersion(known.odoo.version)}</small>
                </>
              ),
            Health: ({ health }) => <HealthBadge health={health} />,
            Use: ({ known }) => known && <Use health={known} />,
          }}
        />
        <div class="buttons">
          <a class="button main" href="/admin/new">
            Add a team
          </a>
          {found.length > PAGE && (
            <a class="button" href={`/admin?after=${rows.at(-1)?.slug}`}>
              More teams
            </a>
          )}
        </div>
      </>
    );
  },
};
