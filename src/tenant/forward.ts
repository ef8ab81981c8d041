export { forwardToTenant } from "../find-tenant.ts";
