import { timingSafeEqual } from "hono/utils/buffer";
import { isLocal } from "../env.ts";
import { Failure } from "../failure.ts";
import { Form, Input, Submit } from "../pages/form.tsx";
import type { Screen } from "../pages/screen.tsx";
import { type GatewayVisit, signOperatorIn } from "./visit.tsx";

export const signIn: Screen<GatewayVisit> = {
  path: "/sign-in",
  title: "Sign in as the operator",
  view: ({ env }) => (
    <Form action="start">
      <p>This is for whoever runs the gateway. A team's own pages are at its connector URL, without the final "mcp".</p>
      <Input
        name="secret"
        label="Operator token"
        hint={<Whereabouts isLocal={isLocal(env)} />}
        type="password"
        required
      />
      <Submit>Sign in</Submit>
    </Form>
  ),
  actions: {
    async start({ c, env }, field) {
      if (!(await timingSafeEqual(field("secret").trim(), env.ADMIN_TOKEN ?? ""))) {
        throw new Failure("auth", "That is not the operator token.", "Paste all of it.", { place: "secret" });
      }
      await signOperatorIn(c);
      return { to: "/admin" };
    },
  },
};

function Whereabouts({ isLocal }: { isLocal: boolean }) {
  return (
    <>
      It is in the file <code>.state/{isLocal ? "" : "deployments/<name>/"}admin-token</code>, in the folder that the
      gateway was {isLocal ? "started" : "deployed"} from. The command printed the whole path. If you set{" "}
      <code>ADMIN_TOKEN</code> yourself, give that.
    </>
  );
}
