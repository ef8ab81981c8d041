-- A deleted tenant keeps its row, so that its slug is never given to anyone else.
CREATE TABLE tenants (
  slug TEXT PRIMARY KEY,
  object_id TEXT NOT NULL,
  created_at TEXT NOT NULL,
  deleted_at TEXT
) WITHOUT ROWID;

-- The entry is one JSON text, so that its hash covers everything that is shown or filtered on.
CREATE TABLE audit (
  tenant TEXT NOT NULL,
  seq INTEGER NOT NULL,
  entry TEXT NOT NULL,
  hash TEXT NOT NULL,
  PRIMARY KEY (tenant, seq)
) WITHOUT ROWID;

-- Counters that a purge of the audit does not lower. `le` is the upper bound of a duration bucket, in milliseconds.
CREATE TABLE usage (
  tenant TEXT NOT NULL,
  tool TEXT NOT NULL,
  outcome TEXT NOT NULL,
  le INTEGER NOT NULL,
  calls INTEGER NOT NULL,
  ms INTEGER NOT NULL,
  PRIMARY KEY (tenant, tool, outcome, le)
) WITHOUT ROWID;
