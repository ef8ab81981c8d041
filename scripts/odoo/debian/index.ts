// PostgreSQL and Odoo from Debian's packages. Root sets them up, but neither runs as root.
import { existsSync, renameSync, rmSync } from "node:fs";
import { loopback } from "../../../src/cli/process/ports.ts";
import { databaseUser, odooOptions, odooPort, postgresPort, statePath, type Version } from "../layout.ts";
import type { Runtime } from "../runtime.ts";
import { step } from "../step.ts";
import { Daemon } from "./daemon.ts";
import { claimStateDir, createDirectory, requireDebian, requireRoot } from "./host.ts";
import { installOdoo, isInstalled, rootOf } from "./install.ts";

const postgresBin = "/usr/lib/postgresql/15/bin";
export const postgresDir = () => statePath("postgres");

const postgresDaemon = () => new Daemon("postgres", postgresPort());
const odooDaemon = (version: Version) => new Daemon(`odoo${version}`, odooPort(version));

/** The caller's environment may hold secrets, and a Python or PostgreSQL setting would mislead these programs. */
function as(user: string, group: string): string[] {
  const environment = ["env", "-i", "PATH=/usr/bin:/bin", "LANG=C.UTF-8"];
  return ["setpriv", `--reuid=${user}`, `--regid=${group}`, "--clear-groups", ...environment];
}

function odoo(version: Version, args: string[]): string[] {
  const root = rootOf(version);
  const data = version === 19 ? `${root}/data` : "/data";
  const user = [...as("nobody", "nogroup"), `HOME=${data}`];
  const program =
    version === 19
      ? [...user, `PYTHONPATH=${root}/usr/lib/python3/dist-packages`, "python3", `${root}/usr/bin/odoo`]
      : ["unshare", "--mount", `--mount-proc=${root}/proc`, "chroot", root, ...user, "odoo"];
  const database = [`--db_host=${loopback}`, `--db_port=${postgresPort()}`];
  const http = [`--http-interface=${loopback}`, `--http-port=${odooPort(version)}`];
  return [...program, ...args, ...odooOptions(version), ...database, ...http, `--data-dir=${data}`];
}

async function createCluster(): Promise<void> {
  const draft = `${postgresDir()}.new`;
  rmSync(draft, { recursive: true, force: true, maxRetries: 5 });
  createDirectory(draft, "postgres");
  const initdb = [`${postgresBin}/initdb`, "-D", draft, "-U", databaseUser, "--auth=trust", "--locale=C.UTF-8"];
  await step(`Creating a PostgreSQL cluster in ${postgresDir()}`, [...as("postgres", "postgres"), ...initdb], {
    cwd: "/",
  });
  renameSync(draft, postgresDir());
}

async function stop(daemon: Daemon): Promise<void> {
  if (daemon.pid === undefined) return;
  requireRoot();
  await daemon.stop();
}

export const debian: Runtime = {
  async install(version) {
    requireDebian();
    if (isInstalled(version) && (await odooDaemon(version).listens()) && (await postgresDaemon().listens())) return;
    requireRoot();
    claimStateDir();
    if (!isInstalled(version)) await installOdoo(version);
  },

  async startPostgres(ready) {
    const daemon = postgresDaemon();
    if (!(await daemon.listens())) {
      await stop(daemon);
      if (!existsSync(postgresDir())) await createCluster();
      // A killed server leaves this file, and PostgreSQL will not start if another process now has that pid.
      rmSync(`${postgresDir()}/postmaster.pid`, { force: true });
      const server = [`${postgresBin}/postgres`, "-D", postgresDir(), "-h", loopback, `--port=${postgresPort()}`];
      const settings = ["--unix_socket_directories=", "--synchronous_commit=off"];
      await daemon.start([...as("postgres", "postgres"), ...server, ...settings]);
    }
    await daemon.waitUntil(ready);
  },

  async startOdoo(version, ready) {
    const daemon = odooDaemon(version);
    if (!(await daemon.listens())) {
      await stop(daemon);
      console.error(`Starting Odoo ${version}`);
      await daemon.start(odoo(version, []));
    }
    await daemon.waitUntil(ready);
  },

  stopPostgres: () => stop(postgresDaemon()),
  stopOdoo: (version) => stop(odooDaemon(version)),
  psql: () => [`${postgresBin}/psql`, "-h", loopback, "-p", String(postgresPort())],
  odoo,
};
