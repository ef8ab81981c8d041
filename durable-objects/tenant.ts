import { DurableObject } from "cloudflare:workers";
import { Hono } from "hono";
import type * as z from "zod";
import type { Link } from "../src/audit/chain.ts";
import { today } from "../src/clock.ts";
import type { Env } from "../src/env.ts";
import { Failure, settle } from "../src/failure.ts";
import type { Content } from "../src/files/files.ts";
import type { newClient } from "../src/oauth/clients.ts";
import * as connections from "../src/oauth/connections.ts";
import { consent } from "../src/oauth/consent.tsx";
import { Provider } from "../src/oauth/provider.ts";
import type { TypedCredential } from "../src/odoo/identify.ts";
import { answerFailure } from "../src/pages/errors.tsx";
import { decideApproval, viewApproval } from "../src/pipeline/approvals.ts";
import { LOCKED } from "../src/pipeline/call.ts";
import { closeInterruptedWrites } from "../src/pipeline/interrupted.ts";
import { resumeJobs } from "../src/pipeline/jobs.ts";
import { openLink, receiveUpload, type Visitor } from "../src/pipeline/links.ts";
import { Pipeline, type ToolRequest } from "../src/pipeline/pipeline.ts";
import { checkPolicy, type PolicyQuestion } from "../src/policy/check.ts";
import { Queue } from "../src/queue.ts";
import { migrate } from "../src/store/migrate.ts";
import { teamConsole } from "../src/team-console/routes.ts";
import { eraseOutside } from "../src/tenant/erase.ts";
import { examineOdoo } from "../src/tenant/examine.ts";
import { tenantHealth } from "../src/tenant/health.ts";
import { checkOperatorsNames } from "../src/tenant/policy-names.ts";
import { showSettings, supportReport } from "../src/tenant/report.ts";
import type { Settings, SettingsPatch } from "../src/tenant/settings.ts";
import { type Attempt, signInBrowser, signInHelp } from "../src/tenant/sign-in.ts";
import { Team } from "../src/tenant/team.ts";
import { unknownTenant } from "../src/tenant/unknown.ts";
import { type Actor, OPERATOR, updateSettings } from "../src/tenant/update.ts";
import { reseal } from "../src/tenant/upkeep.ts";
import { Alarm } from "./alarm.ts";

type Parts = { team: Team; provider: Provider; pipeline: Pipeline };

/** One tenant. Every method settles, because an error would lose its class on the way to the Worker. */
export class Tenant extends DurableObject<Env> {
  readonly #alarm = new Alarm(this.ctx.storage);
  readonly #edits = new Queue();
  #opened: Team | undefined;
  #loaded: Parts | undefined;
  #hasServed = false;

  readonly #routes = new Hono()
    .on(["GET", "POST"], "/t/:slug/authorize", (c) => {
      const { team, provider } = this.#parts;
      return consent(c, team, provider.helpers(new URL(c.req.url).origin));
    })
    .on("ALL", ["/.well-known/*", "/t/:slug/oauth/*"], (c) =>
      this.#parts.provider.fetch(c.req.raw, this.ctx as unknown as ExecutionContext),
    )
    .all("*", (c) => teamConsole.fetch(c.req.raw, { ...this.#parts, edit: (task) => this.#edit(task) }))
    .onError(answerFailure);

  override fetch(request: Request): Response | Promise<Response> {
    return this.#routes.fetch(request);
  }

  override alarm(): Promise<void> {
    return this.#alarm.ring(() => (this.ctx.storage.kv.get("settings") ? this.#parts : undefined));
  }

  /** Nothing for a bearer token that is not good. */
  callTool(bearer: string, request: ToolRequest) {
    return settle(async () => {
      const { team, provider, pipeline } = this.#parts;
      if (!this.#hasServed) team.diagnostics.record({ event: "start" });
      this.#hasServed = true;
      const grant = await provider.authenticate(request.origin, bearer);
      if (grant) return pipeline.call(grant, request);
      return void team.logStranger({ event: "call", status: "refused", error: "auth", rule: "token" });
    });
  }

  visibleTools(bearer: string, origin: string) {
    return this.#do(async ({ provider, pipeline }) => {
      const grant = await provider.authenticate(origin, bearer);
      return grant && pipeline.visibleTools(grant);
    });
  }

  signInHelp() {
    return this.#do(({ team }) => signInHelp(team));
  }

  signInBrowser(attempt: Omit<Attempt, "client">) {
    return this.#do(({ team }) => signInBrowser(team, attempt));
  }

  viewApproval(cookie: string, id: string) {
    return this.#do(({ team }) => viewApproval(team, this.#viewer(cookie), id));
  }

  decideApproval(cookie: string, id: string, approve: boolean, origin: string) {
    return this.#do(({ team }) => decideApproval(team, this.#viewer(cookie), id, approve, origin));
  }

  openLink(visitor: Visitor, id: string) {
    return this.#do(async ({ team }) => openLink(team, await this.#visitor(visitor), id));
  }

  receiveUpload(visitor: Visitor, id: string, content: Content) {
    return this.#do(async ({ team }) => receiveUpload(team, await this.#visitor(visitor), id, content));
  }

  provision(settings: Settings, by: Actor) {
    return settle(() => {
      migrate(this.ctx.storage);
      this.ctx.storage.kv.put("settings", settings);
      this.#parts.team.log({ event: "settings", status: "ok", ...by, changed: ["created"] });
      return showSettings(this.#parts.team);
    });
  }

  settings() {
    return this.#do(({ team }) => showSettings(team));
  }

  health() {
    return this.#do(({ team }) => tenantHealth(team));
  }

  update(patch: SettingsPatch, options?: { mustAnswer: boolean }) {
    return this.#edit(async ({ team }) => {
      const policy_warning = await checkOperatorsNames(team, patch);
      return { ...(await updateSettings(team, patch, OPERATOR, options)), policy_warning };
    });
  }

  erase() {
    const erase = async (team: Team) => {
      team.save({ ...team.settings, enabled: false });
      await eraseOutside(team);
      team.markErased();
      this.#opened = undefined;
      this.#loaded = undefined;
      await this.ctx.storage.deleteAlarm();
      await this.ctx.storage.deleteAll();
    };
    return settle(() =>
      this.#edits.alone(() => this.#alarm.between(() => this.#team.queue.alone(() => erase(this.#team)))),
    );
  }

  rotateKeys() {
    return this.#edit(async ({ team }) => {
      reseal(team);
      team.log({ event: "settings", status: "ok", ...OPERATOR, changed: ["encryption_key"] });
    });
  }

  issueToken(request: z.infer<typeof connections.newToken>) {
    return this.#do(({ team }) => connections.issueToken(team, request));
  }

  listConnections() {
    return this.#do(({ team }) => team.grants.list().map(connections.showGrant));
  }

  revokeConnection(id: string) {
    return this.#do(({ team }) => connections.revokeConnection(team, id));
  }

  registerClient(origin: string, client: z.infer<typeof newClient>) {
    return this.#do(({ team, provider }) => connections.registerClient(team, provider, origin, client, OPERATOR));
  }

  listClients(origin: string) {
    return this.#do(({ provider }) => connections.listClients(provider, origin));
  }

  removeClient(origin: string, id: string) {
    return this.#do(({ team, provider }) => connections.removeClient(team, provider, origin, id, OPERATOR));
  }

  copyAudit() {
    return this.#do(({ team }) => team.audit.copy());
  }

  verifyAudit(from?: Link) {
    return this.#do(({ team }) => team.audit.verify(from));
  }

  diagnose() {
    return this.#do(({ team }) => supportReport(team));
  }

  examine(credential?: TypedCredential) {
    return this.#do(({ team }) => examineOdoo(team, credential));
  }

  checkPolicy(question: PolicyQuestion) {
    return this.#do(({ team }) => (team.isLocked ? LOCKED : checkPolicy(team.policyFor(), question, today())));
  }

  #do<T>(task: (parts: Parts) => T | Promise<T>) {
    return settle(() => task(this.#parts));
  }

  /** Edits of the settings take turns, as one may wait for Odoo between reading and saving them. */
  #edit<T>(task: (parts: Parts) => Promise<T>) {
    return settle(() => this.#edits.alone(() => task(this.#parts)));
  }

  #viewer(cookie: string) {
    const grant = this.#parts.team.grants.bySession(cookie);
    if (grant?.sealed_secret) return grant;
    throw new Failure("auth", "This browser is not signed in.", "Sign in with your Odoo login and key.");
  }

  async #visitor({ bearer, cookie = "", origin }: Visitor) {
    if (!bearer) return this.#viewer(cookie);
    const grant = await this.#parts.provider.authenticate(origin, bearer);
    if (grant?.sealed_secret) return grant;
    throw new Failure("auth", "The token has expired, was revoked or is for another team.", "Connect again.");
  }

  get #team(): Team {
    if (this.#opened) return this.#opened;
    const { storage } = this.ctx;
    if (!storage.kv.get("settings")) throw unknownTenant();
    migrate(storage);
    const settings = storage.kv.get("settings") as Settings;
    this.#opened = new Team({ storage, env: this.env, settings, onActivity: () => this.#alarm.soon() });
    return this.#opened;
  }

  get #parts(): Parts {
    if (this.#loaded) return this.#loaded;
    const team = this.#team;
    // Nothing may run that could not be audited.
    team.openAuditKey();
    closeInterruptedWrites(team);
    resumeJobs(team);
    this.#loaded = { team, provider: new Provider(team), pipeline: new Pipeline(team) };
    return this.#loaded;
  }
}
