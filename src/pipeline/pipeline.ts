import type { AuditEvent } from "../audit/entry.ts";
import { Trace } from "../diagnostics/traces.ts";
import { asFailure, type FailureBody } from "../failure.ts";
import { Picture } from "../files/picture.ts";
import type { JsonObject } from "../json.ts";
import { maskTokens } from "../policy/withheld.ts";
import type { Grant } from "../store/grants.ts";
import { linkKeyPage } from "../tenant/key.ts";
import type { Team } from "../tenant/team.ts";
import { customTool } from "../tools/custom.ts";
import type { CustomTool } from "../tools/custom-definition.ts";
import { TOOLS } from "../tools/registry.ts";
import type { JobTool, Tool, WritingTool } from "../tools/tool.ts";
import { Call, isInGroups, toolVerdict } from "./call.ts";
import { historyOf } from "./history.ts";
import { startJob } from "./jobs.ts";
import { describeOutcome } from "./outcome.ts";
import { contextOf, readThroughPlans } from "./steps.ts";
import { Writes } from "./writes.ts";

export type ToolAnswer =
  | { type: "result"; text: string; isError: boolean; image?: Pick<Picture, "data" | "mimeType"> }
  | { type: "rate_limited"; retryAfter: number; limit: number }
  | { type: "unknown_tool" };

const GROUP_CHECK_MS = 5000;

export type VisibleTools = { builtIn: string[]; custom: CustomTool[] };

export type ToolRequest = { name: string; args: JsonObject; origin: string };

/** The one way that a tool runs, and the one place where its errors become what the model reads. */
export class Pipeline {
  readonly #team: Team;
  readonly #writes = new Writes();

  constructor(team: Team) {
    this.#team = team;
  }

  /** The built-in tools by name, and the team's own in full. */
  async visibleTools(grant: Grant): Promise<VisibleTools> {
    const team = this.#team;
    const allowed = (tool: Tool) => !toolVerdict(team, grant, tool);
    const custom: CustomTool[] = [];
    for (const definition of team.settings.custom_tools) {
      const tool = customTool(definition);
      const isMember = () => isInGroups(team.session(grant, Date.now() + GROUP_CHECK_MS), tool);
      // While Odoo cannot say who is in a group, the other tools must still be listed.
      if (allowed(tool) && (await Promise.try(isMember).catch(() => false))) custom.push(definition);
    }
    return { builtIn: TOOLS.filter(allowed).map(({ name }) => name), custom };
  }

  async call(grant: Grant, { name, args, origin }: ToolRequest): Promise<ToolAnswer> {
    const team = this.#team;
    const started = Date.now();
    const tool = team.findTool(name);
    const entry: AuditEvent = {
      event: "call",
      status: "ok",
      user: grant.login,
      client: grant.client,
      tool: tool?.name,
    };
    const limit = team.settings.rate_limit;
    const retryAfter = team.settings.enabled ? team.rates.take(String(grant.uid), limit) : undefined;
    if (retryAfter || !tool) {
      team.log({
        ...entry,
        status: retryAfter ? "rate_limited" : "refused",
        error: retryAfter ? "rate_limited" : "invalid",
        ms: 0,
      });
      return retryAfter ? { type: "rate_limited", retryAfter, limit } : { type: "unknown_tool" };
    }

    const { OTLP_ENDPOINT: endpoint, OTLP_HEADERS: headers } = team.env;
    const trace = endpoint ? new Trace({ endpoint, headers }) : undefined;
    let result: JsonObject;
    try {
      result = await this.#run(new Call({ team, grant, tool, given: args, origin, entry, trace }));
    } catch (error) {
      result = { error: asFailure(error).toJSON() };
    }
    result = linkKeyPage(result, team, grant, origin);
    const error = result.error as FailureBody | undefined;
    describeOutcome(entry, result);
    team.log({ ...entry, ms: Date.now() - started });
    if (error?.kind === "internal") team.diagnostics.record({ event: "crash", cause: "internal_error", tool: name });
    void trace?.finish(name, {
      "mcp.method.name": "tools/call",
      "gen_ai.tool.name": name,
      "odoo_mcp.tenant": team.settings.slug,
      "odoo_mcp.status": entry.status,
      "error.type": error?.kind,
    });
    const text = maskTokens(team.policyFor(grant), JSON.stringify(result));
    const image = result.image instanceof Picture ? { ...result.image } : undefined;
    return { type: "result", text, isError: Boolean(error), image };
  }

  async #run(call: Call): Promise<JsonObject> {
    const { tool, args } = call;
    if ("recall" in tool) return tool.recall(args, historyOf(call));
    if (call.changes) return this.#writes.request(call, tool as WritingTool | JobTool);
    if ("step" in tool) return startJob(call);
    const { run } = tool;
    if (!run) return call.inTurn(() => readThroughPlans(call, tool as WritingTool));
    return call.inTurn(() =>
      call.reading(async (connection) => call.annotate(connection, await run(args, contextOf(call, connection)))),
    );
  }
}
