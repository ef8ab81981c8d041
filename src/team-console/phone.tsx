import { encode } from "uqr";
import { Form, Submit } from "../pages/form.tsx";
import type { Screen } from "../pages/screen.tsx";
import { HANDOFF_MINUTES } from "../store/handoffs.ts";
import type { MemberVisit } from "./visit.tsx";

export const phone: Screen<MemberVisit> = {
  path: "/phone",
  title: "Sign my phone in",
  view: (_visit, { secrets }) => (
    <>
      <p>
        Scan a code with your phone's camera to approve changes and open files there, without typing a key. A code works
        once, for {HANDOFF_MINUTES} minutes. Whoever scans it is signed in as you, so show it to nobody.
      </p>
      {secrets?.link && <QrCode text={secrets.link} />}
      <Form action="code">
        <Submit>{secrets ? "Show a new code" : "Show a code"}</Submit>
      </Form>
    </>
  ),
  actions: {
    code({ team, viewer, origin, home }) {
      team.requireEnabled();
      return { secrets: { link: `${origin}${home}handoff/${team.handoffs.add(viewer.id)}` } };
    },
  },
};

/** Black on white in either colour scheme, with the quiet zone of four modules that readers need. */
function QrCode({ text }: { text: string }) {
  const { size, data } = encode(text, { ecc: "M", border: 4 });
  const modules = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="QR code that signs a phone in">
      <rect width={size} height={size} fill="#fff" />
      <path d={modules.join("")} fill="#000" shape-rendering="crispEdges" />
    </svg>
  );
}
