import * as z from "zod";
import { decide } from "./decide.ts";
import { OPERATIONS, type Policy } from "./document.ts";
import { operationsOf } from "./methods.ts";
import { DELEGATIONS } from "./relations.ts";
import { strictest, type Verdict } from "./verdict.ts";

export const policyQuestion = z.strictObject({
  model: z.string().regex(/^[\w.]+$/),
  operation: z.enum(OPERATIONS),
  method: z.string().regex(/^\w+$/).optional(),
});

export type PolicyQuestion = z.infer<typeof policyQuestion>;

/** Explains a verdict without Odoo, which alone knows whether a method is a button. */
export function checkPolicy(policy: Policy, question: PolicyQuestion, today: string) {
  const { model, operation, method } = question;
  const [first = operation, second] = operation === "call" && method ? operationsOf(method) : [operation];
  const parent = first === "read" || first === "schema" ? undefined : DELEGATIONS[model]?.parent;
  const ask = (isButton: boolean): Verdict =>
    strictest(
      decide(policy, { model, operation: first, method, isButton }, today),
      second && decide(policy, { model, operation: second, method }, today),
      parent ? decide(policy, { model: parent, operation: first === "call" ? "write" : first }, today) : undefined,
    );
  const [asMethod, asButton] = [ask(false), ask(true)];
  return { ...asMethod, if_button: asButton.verdict === asMethod.verdict ? undefined : asButton };
}
