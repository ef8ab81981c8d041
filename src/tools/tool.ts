import * as z from "zod";
import type { Shelf } from "../files/shelf.ts";
import type { Declaration } from "../guard/guard.ts";
import type { JsonObject } from "../json.ts";
import type { Access } from "../policy/decide.ts";
import type { Wizard } from "../records/actions/wizard.ts";
import type { Odoo } from "../records/odoo.ts";
import type { Plan } from "../records/plan.ts";
import type { PastChange, Reversal } from "../records/undo/journal.ts";
import type { JobContext, Step } from "./job.ts";

export type ToolContext = { odoo: Odoo };

type Arguments<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

type Common<Shape extends z.ZodRawShape> = {
  name: string;
  title: string;
  description: string;
  input: Shape;
  /** What the call will touch, from its arguments alone. The guard refuses anything else. */
  access: (args: Arguments<Shape>) => Access[];
  /** Models that it also reads where the policy allows. */
  alsoReads?: string[];
  plumbing?: Declaration["plumbing"];
  follows?: Declaration["follows"];
  /** It shows no record, so it answers even while the team's stored policy does not load. */
  worksWhileLocked?: boolean;
  /** Whoever calls it on new records has evidently had the answer of the call that made them. */
  provesReceipt?: boolean;
};

type Reading<Args> = { run: (args: Args, context: PlanContext) => Promise<JsonObject> };

/** What the gateway keeps for this user between calls. */
export type Keeper = {
  files: Shelf;
  wizards: { find: (id: string) => Wizard | undefined; keep: (wizard: Wizard) => string };
  journal: { find: (changeId: string) => PastChange | undefined; keep: (reversals: Reversal[]) => void };
};

/** `memo` is what the previous plan's report passed on. */
export type PlanContext = ToolContext & Keeper & { memo?: unknown };

/** From a report: the work goes on with a new plan. */
export class Next {
  readonly memo: unknown;

  constructor(memo: unknown) {
    this.memo = memo;
  }
}

/** What a call does to its records, which tells whether the same request made again is a retry or a new wish. */
export type Effect =
  | { kind: "create" | "delete" | "follow" }
  | { kind: "update"; values: JsonObject }
  /** Sets values that cannot be compared with Odoo's afterwards. */
  | { kind: "set" }
  | { kind: "attach"; model: string }
  /** `button` is given where the form may offer it under that name. */
  | { kind: "press"; button?: string }
  | { kind: "undo"; changeId: string };

type Writing<Args> = {
  destructive: boolean;
  /** Without one, a repeat always gets the first call's answer. */
  effect?: (args: Args) => Effect | undefined;
  /** It exists only in the builder and full profiles. */
  customizes?: boolean;
  /** It changes something though its arguments do not say what. */
  alwaysChanges?: boolean;
  /** Its calls are plumbing, so the policy judges its declared access in their place. */
  judgedAsDeclared?: boolean;
  /** Its report takes Odoo's answers whole, and shows the caller none of them. */
  rawResults?: boolean;
  /** An `answer` says that there is nothing to send. */
  plan: (args: Args, context: PlanContext) => Promise<Plan | { answer: JsonObject }>;
  /** More for a dry run to show. */
  preview?: (args: Args, plan: Plan, context: ToolContext) => Promise<JsonObject>;
  /** Tells what the plan did. `results` has one entry for each of its calls. */
  report: (args: Args, done: { plan: Plan; results: unknown[] }, context: PlanContext) => Promise<JsonObject | Next>;
  /** For arguments whose declared access only reads. Without it, the plan runs as a read: unjournalled and never held. */
  run?: Reading<Args>["run"];
};

/** For work that can outlast its call. Each step takes a turn of its own in the queue. */
type Stepwise<Args> = { step: (args: Args, context: JobContext) => Promise<Step>; destructive?: boolean };

/** Answers from what the gateway itself has stored, without Odoo or the queue. */
type Local<Args> = { recall: (args: Args, history: History) => Promise<JsonObject> };

export type History = { recent: () => JsonObject[]; one: (id: string) => Promise<JsonObject> };

type Definition<Shape extends z.ZodRawShape> = Common<Shape> &
  (Reading<Arguments<Shape>> | Writing<Arguments<Shape>> | Stepwise<Arguments<Shape>> | Local<Arguments<Shape>>);

export type Tool = Definition<z.ZodRawShape> & {
  writes: boolean;
  schema: z.ZodObject;
  properties: Record<string, Property>;
  /** For a team's own tool: the user must be in one of these Odoo groups. */
  groups?: string[];
};
export type WritingTool = Extract<Tool, { plan: unknown }>;
export type JobTool = Extract<Tool, { step: unknown }>;
export type Property = { type: string; items?: Property; description?: string };

export function defineTool<Shape extends z.ZodRawShape>(definition: Definition<Shape>): Tool {
  const schema = z.strictObject(definition.input);
  const properties = Object.fromEntries(Object.entries(definition.input).map(([name, type]) => [name, portable(type)]));
  return { ...definition, writes: "destructive" in definition, schema, properties } as unknown as Tool;
}

/** Some clients reject a whole tool list over one `anyOf`, so a parameter that takes several types publishes one. */
function portable(type: z.core.$ZodType): Property {
  const plain = ({ type, items, description, enum: choices }: z.core.JSONSchema.JSONSchema): Property => ({
    type: String(type),
    ...(items && { items: plain(items as z.core.JSONSchema.JSONSchema) }),
    ...(choices && { enum: choices }),
    ...(description && { description }),
  });
  return plain(z.toJSONSchema(type, { io: "input" }));
}
