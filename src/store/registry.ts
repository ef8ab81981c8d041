/** An id never changes, and an erased object says so itself, so this cannot go stale. */
const objectIds = new Map<string, string>();

export const SLUG = /^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$/;

/** Which object holds a tenant. Ids are random, so an unknown slug never wakes or creates one. */
export async function findObjectId(db: D1Database, slug: string): Promise<string | undefined> {
  const known = objectIds.get(slug);
  if (known || !SLUG.test(slug)) return known;
  const query = db.prepare("SELECT object_id FROM tenants WHERE slug = ? AND deleted_at IS NULL");
  const id = await query.bind(slug).first<string>("object_id");
  if (id) objectIds.set(slug, id);
  return id ?? undefined;
}

/** False when the slug is or was in use. */
export async function register(db: D1Database, slug: string, objectId: string): Promise<boolean> {
  const query = db.prepare("INSERT OR IGNORE INTO tenants VALUES (?, ?, ?, NULL)");
  return (await query.bind(slug, objectId, new Date().toISOString()).run()).meta.changes > 0;
}

/** For a tenant that could not be set up: its slug was never in use. */
export async function unregister(db: D1Database, slug: string): Promise<void> {
  await db.prepare("DELETE FROM tenants WHERE slug = ?").bind(slug).run();
  objectIds.delete(slug);
}

export async function isRegistered(db: D1Database, slug: string): Promise<boolean> {
  return (await db.prepare("SELECT 1 FROM tenants WHERE slug = ?").bind(slug).first()) !== null;
}

export async function retire(db: D1Database, slug: string): Promise<void> {
  await db.prepare("UPDATE tenants SET deleted_at = ? WHERE slug = ?").bind(new Date().toISOString(), slug).run();
  objectIds.delete(slug);
}

export async function listTenants(db: D1Database, after: string, limit: number) {
  const query = db.prepare(
    "SELECT slug, object_id FROM tenants WHERE deleted_at IS NULL AND slug > ? ORDER BY slug LIMIT ?",
  );
  return (await query.bind(after, limit).all<{ slug: string; object_id: string }>()).results;
}
