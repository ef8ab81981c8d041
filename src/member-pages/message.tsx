import { type Child, jsx } from "hono/jsx";
import { DomUtils, parseDocument } from "htmlparser2";
import { toHtml } from "../records/chatter.ts";

type Node = ReturnType<typeof parseDocument>["children"][number];

/** A small Markdown table can make hundreds of times its size in cells. */
const MAX_HTML_CHARACTERS = 200_000;
const KEPT = /^(p|br|hr|strong|em|s|code|pre|blockquote|ul|ol|li|table|thead|tbody|tr|th|td)$/;

/** Markdown as Odoo will show it. A link is spelt out and cannot be followed, as an assistant wrote it. */
export function Message({ markdown }: { markdown: string }) {
  const html = toHtml(markdown);
  if (html.length > MAX_HTML_CHARACTERS) return <pre class="message">{markdown}</pre>;
  return <div class="message">{parseDocument(html).children.map(show)}</div>;
}

function show(node: Node): Child {
  if (!("attribs" in node)) return DomUtils.textContent(node);
  const { name, attribs } = node;
  const children = node.children.map(show);
  if (KEPT.test(name)) return jsx(name, { start: attribs.start }, ...(children as string[]));
  if (name !== "a") return <p class="heading">{children}</p>;
  const unseen = [attribs.href, attribs.title].filter((text) => text && text !== DomUtils.textContent(node));
  return (
    <>
      <u>{children}</u>
      {unseen.length > 0 && ` (${unseen.join(", ")})`}
    </>
  );
}
