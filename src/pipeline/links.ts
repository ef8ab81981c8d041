import { Failure, notFound } from "../failure.ts";
import type { Content } from "../files/files.ts";
import { type JsonObject, parseJson } from "../json.ts";
import { maskTokens } from "../policy/withheld.ts";
import type { Grant } from "../store/grants.ts";
import type { Progress } from "../store/jobs.ts";
import type { Team } from "../tenant/team.ts";

/** A link alone opens nothing. It takes its owner's bearer token or browser session. */
export type Visitor = { bearer?: string; cookie?: string; origin: string };

export type LinkView =
  | { status: "ready"; folder: string; content: Content; isUpload: boolean }
  | { status: "awaited"; folder: string; maxBytes: number }
  | { status: "running"; progress?: Progress }
  | { status: "ended"; outcome: JsonObject };

export function openLink(team: Team, visitor: Grant, id: string): LinkView {
  team.requireEnabled();
  const file = team.files.get(id, visitor.uid);
  const folder = team.files.folderOf(id);
  if (file?.content) return { status: "ready", folder, content: file.content, isUpload: file.maxBytes !== null };
  if (file?.maxBytes) return { status: "awaited", folder, maxBytes: file.maxBytes };
  const job = team.jobs.get(id);
  if (job?.uid === visitor.uid && !job.outcome) return { status: "running", progress: job.state.progress };
  // A job whose result is this very link has outlived its file.
  if (job?.uid === visitor.uid && !String(job.outcome?.url).endsWith(id)) {
    const masked = maskTokens(team.policyFor(visitor), JSON.stringify(job.outcome));
    return { status: "ended", outcome: parseJson(masked) as JsonObject };
  }
  throw notFound(
    `There is nothing at this address that ${visitor.login} may see.`,
    "A link works for 24 hours, and only for the person who asked for it. Ask the assistant for a new one.",
  );
}

export function receiveUpload(team: Team, visitor: Grant, id: string, content: Content): void {
  if (openLink(team, visitor, id).status !== "awaited" || !team.files.complete(id, content)) throw takesNoUpload();
}

export function takesNoUpload(): Failure {
  return new Failure("invalid", "This link already has its file.", "Ask for a new link to upload another.", {
    status: 409,
  });
}
