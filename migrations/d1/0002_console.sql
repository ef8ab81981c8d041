-- Times are milliseconds since 1970.

-- The hash is keyed with the operator token, so a new token ends every session.
CREATE TABLE operator_sessions (
  cookie_hash TEXT PRIMARY KEY,
  expires_at INTEGER NOT NULL
) WITHOUT ROWID;

-- `slug` is the tenant that the invitation was used for.
CREATE TABLE invitations (
  code_hash TEXT PRIMARY KEY,
  note TEXT NOT NULL,
  expires_at INTEGER NOT NULL,
  slug TEXT
) WITHOUT ROWID;
