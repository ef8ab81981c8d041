import { DAY_MS } from "../clock.ts";
import { digest, randomToken } from "../secrets.ts";

export const INVITATION_DAYS = 7;

export type Invitation = { code_hash: string; note: string; expires_at: number; slug: string | null };

/** Gives the code, of which only the hash is kept. */
export async function addInvitation(db: D1Database, note: string): Promise<string> {
  const code = randomToken();
  const expiresAt = Date.now() + INVITATION_DAYS * DAY_MS;
  await db.batch([
    db.prepare("DELETE FROM invitations WHERE expires_at <= ?").bind(Date.now()),
    db.prepare("INSERT INTO invitations VALUES (?, ?, ?, NULL)").bind(digest(code), note, expiresAt),
  ]);
  return code;
}

export async function listInvitations(db: D1Database): Promise<Invitation[]> {
  const query = db.prepare("SELECT * FROM invitations WHERE expires_at > ? ORDER BY expires_at DESC");
  return (await query.bind(Date.now()).all<Invitation>()).results;
}

export function findInvitation(db: D1Database, code: string): Promise<Invitation | null> {
  const query = db.prepare("SELECT * FROM invitations WHERE code_hash = ? AND expires_at > ?");
  return query.bind(digest(code), Date.now()).first<Invitation>();
}

/** Of any number of callers, exactly one gets `true`. */
export async function claimInvitation(db: D1Database, hash: string, slug: string): Promise<boolean> {
  const query = db.prepare("UPDATE invitations SET slug = ? WHERE code_hash = ? AND slug IS NULL AND expires_at > ?");
  return (await query.bind(slug, hash, Date.now()).run()).meta.changes > 0;
}

/** For a tenant that could not be set up after all. */
export async function releaseInvitation(db: D1Database, hash: string): Promise<void> {
  await db.prepare("UPDATE invitations SET slug = NULL WHERE code_hash = ?").bind(hash).run();
}

/** False when it has been used, or is gone. */
export async function withdrawInvitation(db: D1Database, hash: string): Promise<boolean> {
  const query = db.prepare("DELETE FROM invitations WHERE code_hash = ? AND slug IS NULL");
  return (await query.bind(hash).run()).meta.changes > 0;
}
