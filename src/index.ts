import { DurableObject } from "cloudflare:workers";

export class Tenant extends DurableObject {}

export default { fetch: () => new Response(null, { status: 404 }) };
