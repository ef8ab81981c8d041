import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { Problem } from "../../problem.ts";
import { postgresPort, stateDir } from "../layout.ts";

export function requireDebian(): void {
  const release = existsSync("/etc/os-release") ? readFileSync("/etc/os-release", "utf8") : "";
  if (/^VERSION_CODENAME=bookworm$/m.test(release)) return;
  throw new Problem(
    "The sample Odoo needs Docker or Debian 12. This is another system, and no Docker engine answers.\n" +
      "Install or start Docker, check that `docker info` works, and run this again.\n" +
      "The demo can also use your own Odoo: set ODOO_URL, ODOO_LOGIN and ODOO_API_KEY.",
  );
}

export function requireRoot(): void {
  if (process.getuid?.() === 0) return;
  const settings = `ODOO_STATE_DIR="${stateDir()}" ODOO_BASE_PORT=${postgresPort()}`;
  throw new Problem(
    "No Docker engine answers `docker info`, and without one it takes root to install, start or stop the sample Odoo.\n" +
      "Start Docker, or run the starter as root (`up 19`, `up 14`, `reset 19`, `reset 14` or `down`):\n" +
      `  sudo env ${settings} "${process.execPath}" scripts/odoo/cli.ts up 19\n` +
      "Once it is up, any user can use it.",
  );
}

function anyoneCanEnter(path: string): boolean {
  return (statSync(path).mode & 0o001) !== 0 && (path === "/" || anyoneCanEnter(dirname(path)));
}

/** Root runs programs from this directory, and anyone can make one in /var/tmp. The servers' users must reach it. */
export function claimStateDir(): void {
  mkdirSync(stateDir(), { recursive: true, mode: 0o755 });
  const { uid, mode } = statSync(stateDir());
  if (uid === 0 && (mode & 0o022) === 0 && anyoneCanEnter(stateDir())) return;
  throw new Problem(
    `${stateDir()} must belong to root, with only root able to write there and every user able to reach it.\n` +
      "Set ODOO_STATE_DIR to a new directory, for example under /var/tmp.",
  );
}

export function createDirectory(path: string, owner: string): void {
  execFileSync("install", ["--directory", "--mode=700", `--owner=${owner}`, path]);
}
