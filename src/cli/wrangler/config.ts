import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { SECRET_NAMES } from "../kept-secrets.ts";
import { migrationsPath, packageRoot, runsFromSource } from "../paths.ts";

type Config = {
  name: string;
  main: string;
  build: { watch_dir: string[] };
  d1_databases: object[];
  r2_buckets: object[];
};

const inPackage = (path: string) => join(packageRoot, path);

/**
 * Writes wrangler.toml anew into `directory`, as wrangler writes beside its configuration and a package may be
 * read-only. `deployment` names the Worker and its resources on Cloudflare.
 */
export function writeConfig(directory: string, deployment?: { worker: string; database: string; bucket: string }) {
  const { build, main, ...base } = parse(readFileSync(inPackage("wrangler.toml"), "utf8")) as unknown as Config;
  const code = runsFromSource
    ? { main: inPackage(main), build: { ...build, cwd: packageRoot, watch_dir: build.watch_dir.map(inPackage) } }
    : { main: inPackage("dist/worker/index.js"), no_bundle: true, minify: false, upload_source_maps: false };
  const database = { migrations_dir: migrationsPath, ...(deployment && { database_name: deployment.database }) };
  const config = {
    ...base,
    ...code,
    name: deployment?.worker ?? base.name,
    d1_databases: base.d1_databases.map((binding) => ({ ...binding, ...database })),
    r2_buckets: base.r2_buckets.map((binding) => ({ ...binding, bucket_name: deployment?.bucket })),
    ...(deployment && {
      // Variables that were set in the dashboard stay.
      keep_vars: true,
      // Cloudflare then carries these over, or refuses the upload.
      secrets: { required: SECRET_NAMES },
      dependencies_instrumentation: { enabled: false },
    }),
  };
  writeFileSync(join(directory, "wrangler.json"), JSON.stringify(config, null, 2));
}
