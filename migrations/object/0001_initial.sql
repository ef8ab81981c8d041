-- Times are milliseconds since 1970.

CREATE TABLE grants (
  id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  uid INTEGER NOT NULL,
  login TEXT NOT NULL,
  client_id TEXT,
  client TEXT NOT NULL,
  readonly INTEGER NOT NULL,
  sealed_secret TEXT,
  token_hash TEXT UNIQUE,
  created_at INTEGER NOT NULL,
  expires_at INTEGER
) WITHOUT ROWID;

CREATE TABLE browser_sessions (
  cookie_hash TEXT PRIMARY KEY,
  grant_id TEXT NOT NULL REFERENCES grants ON DELETE CASCADE,
  expires_at INTEGER NOT NULL
) WITHOUT ROWID;

-- The code in a QR code, which signs one more browser in under the same grant.
CREATE TABLE handoffs (
  code_hash TEXT PRIMARY KEY,
  grant_id TEXT NOT NULL UNIQUE REFERENCES grants ON DELETE CASCADE,
  expires_at INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE oauth (
  key TEXT PRIMARY KEY,
  value TEXT NOT NULL,
  metadata TEXT,
  expires_at INTEGER
) WITHOUT ROWID;

CREATE TABLE sign_in_failures (
  at INTEGER NOT NULL,
  source_hash TEXT NOT NULL
);

-- What cannot be asked of Odoo again, as JSON.
CREATE TABLE lasting (
  key TEXT PRIMARY KEY,
  value TEXT NOT NULL,
  expires_at INTEGER NOT NULL
);

-- The cache of what Odoo has said, as JSON. Any row may be dropped.
CREATE TABLE memory (
  key TEXT PRIMARY KEY,
  value TEXT NOT NULL,
  expires_at INTEGER NOT NULL
);

CREATE TABLE changes (
  id TEXT PRIMARY KEY,
  status TEXT NOT NULL,
  uid INTEGER NOT NULL,
  login TEXT NOT NULL,
  grant_id TEXT NOT NULL,
  client TEXT NOT NULL,
  tool TEXT NOT NULL,
  model TEXT NOT NULL,
  ids TEXT NOT NULL,
  summary TEXT NOT NULL,
  fingerprint TEXT,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  decided_by TEXT,
  outcome TEXT
);
CREATE INDEX changes_by_user ON changes (uid, created_at);
CREATE INDEX changes_by_fingerprint ON changes (fingerprint) WHERE fingerprint IS NOT NULL;
CREATE INDEX changes_repeatable ON changes (model, updated_at) WHERE fingerprint IS NOT NULL;
CREATE INDEX changes_open ON changes (status) WHERE status IN ('pending', 'running');

-- What it takes to undo a change, as JSON.
CREATE TABLE journal (
  change_id TEXT NOT NULL REFERENCES changes ON DELETE CASCADE,
  position INTEGER NOT NULL,
  reversal TEXT NOT NULL,
  PRIMARY KEY (change_id, position)
);

-- A dialog that waits for answers. `answered_by` is the change that pressed its button.
CREATE TABLE wizards (
  id TEXT PRIMARY KEY,
  uid INTEGER NOT NULL,
  state TEXT NOT NULL,
  answered_by TEXT,
  expires_at INTEGER NOT NULL
);

-- A request too large for a row is in R2, encrypted under `file_key`.
CREATE TABLE held_requests (
  change_id TEXT PRIMARY KEY,
  request TEXT,
  file_key TEXT,
  expires_at INTEGER NOT NULL
);

-- The content is in R2, in the objects that `parts` lists as JSON. Without them, the file is not there yet.
-- `max_bytes` is set for an upload.
CREATE TABLE files (
  id TEXT PRIMARY KEY,
  uid INTEGER NOT NULL,
  max_bytes INTEGER,
  name TEXT,
  size INTEGER,
  parts TEXT,
  expires_at INTEGER NOT NULL
);

-- Work that goes on step by step. It has ended once it has an `outcome`. The three texts are JSON.
CREATE TABLE jobs (
  id TEXT PRIMARY KEY,
  uid INTEGER NOT NULL,
  fingerprint TEXT,
  created_at INTEGER NOT NULL,
  request TEXT NOT NULL,
  state TEXT NOT NULL,
  outcome TEXT
);

CREATE TABLE audit_outbox (
  seq INTEGER PRIMARY KEY,
  entry TEXT NOT NULL,
  hash TEXT NOT NULL
);

CREATE TABLE diagnostics_outbox (
  id INTEGER PRIMARY KEY,
  event TEXT NOT NULL
);
