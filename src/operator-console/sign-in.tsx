import { timingSafeEqual } from "hono/utils/buffer";
import { Failure } from "../failure.ts";
import { Form, Input, Submit } from "../pages/form.tsx";
import type { Screen } from "../pages/screen.tsx";
import { type GatewayVisit, signOperatorIn } from "./visit.tsx";

export const signIn: Screen<GatewayVisit> = {
  path: "/sign-in",
  title: "Sign in as the operator",
  view: () => (
    <Form action="start">
      <p>This is for whoever runs the gateway. A team's own pages are at its connector URL, without the final "mcp".</p>
      <Input name="secret" label="Operator token" hint="The secret ADMIN_TOKEN." type="password" required />
      <Submit>Sign in</Submit>
    </Form>
  ),
  actions: {
    async start({ c, env }, field) {
      if (!(await timingSafeEqual(field("secret").trim(), env.ADMIN_TOKEN ?? ""))) {
        throw new Failure("auth", "That is not the operator token.", "Paste all of ADMIN_TOKEN.", { place: "secret" });
      }
      await signOperatorIn(c);
      return { to: "/admin" };
    },
  },
};
