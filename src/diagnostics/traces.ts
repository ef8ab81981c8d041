import { type Attributes, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { type ReadableSpan, TracerProvider } from "@opentelemetry/sdk-trace";
import { Failure } from "../failure.ts";
import { GATEWAY_VERSION } from "../gateway-version.ts";

export type Collector = { endpoint: string; headers?: string };

/** The spans of one tool call. They are given names and counts only. */
export class Trace {
  readonly #collector: Collector;
  readonly #ended: ReadableSpan[] = [];
  readonly #tracer = new TracerProvider({
    resource: resourceFromAttributes({ "service.name": "odoo-edge-mcp", "service.version": GATEWAY_VERSION }),
    spanProcessors: [
      { onStart() {}, onEnd: (span) => this.#ended.push(span), forceFlush: async () => {}, shutdown: async () => {} },
    ],
  }).getTracer("odoo-edge-mcp");
  readonly #root = this.#tracer.startSpan("tools/call", { kind: SpanKind.SERVER, startTime: new Date() });

  constructor(collector: Collector) {
    this.#collector = collector;
  }

  async odooCall<T>(model: string, method: string, send: () => Promise<T>): Promise<T> {
    const options = {
      kind: SpanKind.CLIENT,
      startTime: new Date(),
      attributes: { "odoo.model": model, "odoo.method": method },
    };
    const span = this.#tracer.startSpan(`${model}/${method}`, options, trace.setSpan(ROOT_CONTEXT, this.#root));
    try {
      return await send();
    } catch (error) {
      span
        .setAttribute("error.type", error instanceof Failure ? error.kind : "internal")
        .setStatus({ code: SpanStatusCode.ERROR });
      throw error;
    } finally {
      span.end(new Date());
    }
  }

  /** Never fails: a collector that is down must not be felt. */
  async finish(tool: string, attributes: Attributes): Promise<void> {
    if (attributes["error.type"]) this.#root.setStatus({ code: SpanStatusCode.ERROR });
    this.#root.updateName(`tools/call ${tool}`).setAttributes(attributes).end(new Date());
    const { endpoint, headers = "" } = this.#collector;
    try {
      const response = await fetch(`${endpoint.replace(/\/(v1\/traces)?$/, "")}/v1/traces`, {
        method: "POST",
        headers: [["content-type", "application/json"], ...parseHeaders(headers)],
        body: JsonTraceSerializer.serializeRequest(this.#ended),
        redirect: "manual",
        signal: AbortSignal.timeout(5000),
      });
      await response.body?.cancel();
      if (!response.ok) console.warn(`The trace collector answered ${response.status}.`);
    } catch {
      console.warn("The trace collector could not be reached. Check OTLP_ENDPOINT and OTLP_HEADERS.");
    }
  }
}

/** `name=value,name=value`, as in OpenTelemetry's own variables. */
function parseHeaders(text: string): [string, string][] {
  return [...text.matchAll(/([^=,\s]+)\s*=([^,]*)/g)].map(([, name = "", value = ""]) => [
    name,
    decodeURIComponent(value.trim()),
  ]);
}
