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

-- An entry that is copied twice is inserted once, and so is counted once.
CREATE TRIGGER count_usage AFTER INSERT ON audit WHEN json_valid(NEW.entry) AND NEW.entry ->> 'event' = 'call'
BEGIN
  INSERT INTO usage VALUES (
    NEW.tenant,
    coalesce(NEW.entry ->> 'tool', 'unknown'),
    coalesce(NEW.entry ->> 'error', NEW.entry ->> 'status'),
    iif(NEW.entry ->> 'ms' <= 100, 100, iif(NEW.entry ->> 'ms' <= 1000, 1000, iif(NEW.entry ->> 'ms' <= 10000, 10000, -1))),
    1,
    coalesce(NEW.entry ->> 'ms', 0)
  ) ON CONFLICT DO UPDATE SET calls = calls + 1, ms = ms + excluded.ms;
END;
