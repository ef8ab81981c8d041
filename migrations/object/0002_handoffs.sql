-- The code in a QR code, which signs one more browser in under the same grant.
CREATE TABLE handoffs (
  code_hash TEXT PRIMARY KEY,
  grant_id TEXT NOT NULL UNIQUE REFERENCES grants ON DELETE CASCADE,
  expires_at INTEGER NOT NULL
) WITHOUT ROWID;
