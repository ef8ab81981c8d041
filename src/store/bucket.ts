export function tenantPrefix(slug: string): string {
  return `tenants/${slug}/`;
}

export async function deleteUnder(
  bucket: R2Bucket,
  prefix: string,
  olderThan = Number.POSITIVE_INFINITY,
): Promise<void> {
  let cursor: string | undefined;
  do {
    const page = await bucket.list({ prefix, cursor });
    const keys = page.objects.filter(({ uploaded }) => uploaded.getTime() < olderThan).map(({ key }) => key);
    if (keys.length > 0) await bucket.delete(keys);
    cursor = page.truncated ? page.cursor : undefined;
  } while (cursor);
}
