const BUCKETS_MS = [100, 1000, 10_000];

type Usage = { tenant: string; tool: string; outcome: string; le: number; calls: number; ms: number };

/**
 * Adds to the counters the calls among `rows`, a JSON list, that the audit does not have yet. This is no trigger, as
 * the API that migrates a remote database can cut a trigger off at its first semicolon.
 */
export function countNewCalls(db: D1Database, slug: string, rows: string): D1PreparedStatement {
  const buckets = BUCKETS_MS.map((bound) => `WHEN entry ->> 'ms' <= ${bound} THEN ${bound}`).join(" ");
  const query = `INSERT INTO usage
    SELECT ?1, coalesce(entry ->> 'tool', 'unknown'), coalesce(entry ->> 'error', entry ->> 'status'),
           CASE ${buckets} ELSE -1 END, count(*), coalesce(sum(entry ->> 'ms'), 0)
    FROM (SELECT value ->> 'seq' AS seq, value ->> 'entry' AS entry FROM json_each(?2)) AS copied
    WHERE entry ->> 'event' = 'call' AND NOT EXISTS (SELECT 1 FROM audit WHERE tenant = ?1 AND seq = copied.seq)
    GROUP BY 2, 3, 4
    ON CONFLICT DO UPDATE SET calls = calls + excluded.calls, ms = ms + excluded.ms`;
  return db.prepare(query).bind(slug, rows);
}

/** How many calls of each tool ended in each way. */
export async function countCalls(db: D1Database, slug: string) {
  const query = "SELECT tool, outcome, sum(calls) AS calls FROM usage WHERE tenant = ? GROUP BY 1, 2 ORDER BY 1, 2";
  return (await db.prepare(query).bind(slug).all<Pick<Usage, "tool" | "outcome" | "calls">>()).results;
}

/** The Prometheus text format. Every label is a slug, a tool's name or a word of ours, so none needs escaping. */
export async function prometheusMetrics(db: D1Database): Promise<string> {
  const [tenants, calls, durations] = await db.batch<Usage>([
    db.prepare("SELECT count(*) AS calls FROM tenants WHERE deleted_at IS NULL"),
    db.prepare("SELECT tenant, tool, outcome, sum(calls) AS calls FROM usage GROUP BY 1, 2, 3"),
    db.prepare("SELECT tenant, le, sum(calls) AS calls, sum(ms) AS ms FROM usage GROUP BY 1, 2"),
  ]);
  const head = (name: string, type: string, help: string) => [`# HELP ${name} ${help}`, `# TYPE ${name} ${type}`];
  const histogram = "odoo_mcp_tool_call_duration_seconds";
  const lines = [
    ...head("odoo_mcp_tenants", "gauge", "Tenants that exist."),
    `odoo_mcp_tenants ${tenants?.results[0]?.calls ?? 0}`,
    ...head("odoo_mcp_tool_calls_total", "counter", "Tool calls, by how they ended."),
    ...(calls?.results ?? []).map(
      (row) =>
        `odoo_mcp_tool_calls_total{tenant="${row.tenant}",tool="${row.tool}",outcome="${row.outcome}"} ${row.calls}`,
    ),
    ...head(histogram, "histogram", "How long tool calls took, queueing included."),
  ];
  for (const [tenant, rows] of Map.groupBy(durations?.results ?? [], (row) => row.tenant)) {
    const sum = (column: "calls" | "ms", some = rows) => some.reduce((total, row) => total + row[column], 0);
    for (const bound of BUCKETS_MS) {
      const within = rows.filter(({ le }) => le > 0 && le <= bound);
      lines.push(`${histogram}_bucket{tenant="${tenant}",le="${bound / 1000}"} ${sum("calls", within)}`);
    }
    lines.push(
      `${histogram}_bucket{tenant="${tenant}",le="+Inf"} ${sum("calls")}`,
      `${histogram}_sum{tenant="${tenant}"} ${sum("ms") / 1000}`,
      `${histogram}_count{tenant="${tenant}"} ${sum("calls")}`,
    );
  }
  return `${lines.join("\n")}\n`;
}
