import type { Version } from "./layout.ts";

/** What runs PostgreSQL and Odoo: Docker, or Debian's packages. Each method is safe to call again. */
export interface Runtime {
  install(version: Version): Promise<void>;
  /** `ready` tells when the server answers. */
  startPostgres(ready: () => Promise<boolean>): Promise<void>;
  startOdoo(version: Version, ready: () => Promise<boolean>): Promise<void>;
  stopPostgres(): Promise<void>;
  stopOdoo(version: Version): Promise<void>;
  /** The command line of a psql that reaches the server. */
  psql(): string[];
  /** The command line of a one-off Odoo run. */
  odoo(version: Version, args: string[]): string[];
}
