/** Where a tenant is, under the gateway's public origin. Each tenant is its own OAuth issuer and resource. */
export function tenantUrls(origin: string, slug: string) {
  const issuer = `${origin}/t/${slug}`;
  return {
    issuer,
    connector: `${issuer}/mcp`,
    resourceMetadata: `${origin}/.well-known/oauth-protected-resource/t/${slug}/mcp`,
    approval: (id: string) => `${issuer}/approvals/${id}`,
    file: (id: string) => `${issuer}/files/${id}`,
  };
}
