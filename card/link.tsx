import { type Child, useState } from "hono/jsx/dom";
import { host } from "./host.ts";

/** A sandboxed frame cannot open a page, so the host is asked to. If it will not, the address is shown to copy. */
export function Link({ url, main, children }: { url: unknown; main?: boolean; children: Child }) {
  const [wasRefused, setRefused] = useState(false);
  if (typeof url !== "string" || !/^https?:\/\//.test(url)) return <>{children}</>;
  const open = async () => {
    const { isError } = await host.openLink({ url }).catch(() => ({ isError: true }));
    setRefused(Boolean(isError));
  };
  return (
    <>
      <button type="button" class={main ? "main" : "link"} title={url} onClick={open}>
        {children}
      </button>
      {wasRefused && (
        <span class="address" role="status">
          Open this address in your browser: <code>{url}</code>
        </span>
      )}
    </>
  );
}
