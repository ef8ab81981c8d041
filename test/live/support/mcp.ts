const REVISION = "2026-07-28";

/** One request of the current revision, with nothing between it and the wire. */
export function mcpRequest(token, method, params = {}) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": REVISION,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  return {
    method: "POST",
    headers: {
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": REVISION,
      "mcp-method": method,
      ...((params.name ?? params.uri) && { "mcp-name": params.name ?? params.uri }),
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } }),
  };
}

/** A message or batch as the revisions before 2026 send it. `replies` are the messages of either framing. */
export async function postLegacy(url, token, message, headers = {}) {
  const response = await fetch(url, {
    method: "POST",
    headers: {
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...headers,
    },
    body: JSON.stringify(message),
  });
  const text = await response.text();
  const isStream = response.headers.get("content-type")?.includes("event-stream");
  const bodies = isStream ? [...text.matchAll(/^data: (.+)$/gm)].map(([, data]) => data) : [text].filter(Boolean);
  return { status: response.status, headers: response.headers, replies: bodies.flatMap((body) => JSON.parse(body)) };
}

export function connector(url, token, send = fetch) {
  const post = (method, params = {}) => send(url, mcpRequest(token, method, params));

  /** The text that the model reads. */
  async function text(name, args = {}) {
    const response = await post("tools/call", { name, arguments: args });
    const body = await response.json();
    if (!body.result) throw new Error(`HTTP ${response.status}: ${JSON.stringify(body)}`);
    const [{ text: shown }] = body.result.content;
    if (Boolean(body.result.isError) !== shown.startsWith('{"error":'))
      throw new Error(`isError is wrong for ${shown}`);
    return shown;
  }

  const call = async (name, args = {}) => JSON.parse(await text(name, args));

  return {
    post,
    text,
    call,
    /** For calls that must work. */
    async ok(name, args = {}) {
      const result = await call(name, args);
      if (result.error || result.approval_id)
        throw new Error(`${name} ${JSON.stringify(args)}: ${JSON.stringify(result)}`);
      return result;
    },
    tools: async () => (await (await post("tools/list")).json()).result.tools,
  };
}
