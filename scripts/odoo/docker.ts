// PostgreSQL and Odoo from their official images. Untried: this path has never run against a Docker engine.
import { run } from "../../src/cli/process/children.ts";
import { loopback, requireFree } from "../../src/cli/process/ports.ts";
import { waitFor } from "../../src/cli/process/wait.ts";
import { Problem } from "../problem.ts";
import { databaseUser, odooOptions, odooPort, postgresPort, type Version } from "./layout.ts";
import type { Runtime } from "./runtime.ts";
import { step } from "./step.ts";

const postgresImage = "postgres:15";
const network = () => `odoo-edge-mcp-${postgresPort()}`;
/** Names both a container and its volume. */
const nameOf = (service: Version | "postgres") => `${network()}-${service}`;
/** Odoo 14 has no image for Arm. */
const odooImage = (version: Version) => [...(version === 14 ? ["--platform=linux/amd64"] : []), `odoo:${version}`];

const succeeds = async (...args: string[]) => (await run(["docker", ...args])).ok;

export const engineRuns = () => succeeds("info");

function odooContainer(version: Version, args: string[]): string[] {
  const container = [`--network=${network()}`, `--volume=${nameOf(version)}:/var/lib/odoo`, "--entrypoint=odoo"];
  return [...container, ...odooImage(version), ...args, ...odooOptions(version), `--db_host=${nameOf("postgres")}`];
}

async function isRunning(name: string): Promise<boolean> {
  return (await run(["docker", "container", "inspect", "--format={{.State.Running}}", name])).stdout === "true";
}

async function remove(name: string): Promise<void> {
  await succeeds("stop", name);
  await succeeds("rm", name);
}

async function start(name: string, port: number, inner: number, args: string[], ready: () => Promise<boolean>) {
  if (!(await isRunning(name))) {
    await remove(name);
    await requireFree(port, "ODOO_BASE_PORT");
    const publish = `--publish=${loopback}:${port}:${inner}`;
    await step(`Starting the container ${name}`, ["docker", "run", "--detach", `--name=${name}`, publish, ...args]);
  }
  if (!(await waitFor(ready, 120))) throw new Problem(`${name} does not answer. \`docker logs ${name}\` shows why.`);
}

export const docker: Runtime = {
  async install(version) {
    for (const image of [[postgresImage], odooImage(version)]) {
      if (await succeeds("image", "inspect", ...image.slice(-1))) continue;
      await step(`Downloading the Docker image ${image.at(-1)}`, ["docker", "pull", ...image]);
    }
    if (await succeeds("network", "inspect", network())) return;
    await step(`Creating the Docker network ${network()}`, ["docker", "network", "create", network()]);
  },

  startPostgres(ready) {
    const name = nameOf("postgres");
    const env = [`--env=POSTGRES_USER=${databaseUser}`, "--env=POSTGRES_HOST_AUTH_METHOD=trust"];
    const args = [`--network=${network()}`, `--volume=${name}:/var/lib/postgresql/data`, ...env, postgresImage];
    return start(name, postgresPort(), 5432, args, ready);
  },

  startOdoo(version, ready) {
    const args = odooContainer(version, ["--http-interface=0.0.0.0"]);
    return start(nameOf(version), odooPort(version), 8069, args, ready);
  },

  stopPostgres: () => remove(nameOf("postgres")),
  stopOdoo: (version) => remove(nameOf(version)),
  // Over TCP, because on its first start the image runs a temporary server that listens on the socket only.
  psql: () => ["docker", "exec", "--interactive", nameOf("postgres"), "psql", "-h", loopback],
  odoo: (version, args) => ["docker", "run", "--rm", "--interactive", ...odooContainer(version, args)],
};
