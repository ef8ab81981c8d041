import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { statePath, type Version } from "../layout.ts";
import { step } from "../step.ts";
import { createDirectory } from "./host.ts";
import { aptInstall, aptOptions, debianMirror, installPackages } from "./packages.ts";

export const rootOf = (version: Version) => statePath(`odoo${version}`);
const marker = (version: Version) => `${rootOf(version)}/installed`;

export const isInstalled = (version: Version) => existsSync(marker(version));

/** Debian packages Odoo 19 only in unstable, but it is pure Python and runs on Debian 12's libraries. */
async function unpack19(root: string, mirror: string): Promise<void> {
  // A private set of lists, so that the machine's own apt never sees unstable.
  const cwd = `${root}/apt`;
  mkdirSync(`${cwd}/lists/partial`, { recursive: true });
  writeFileSync(`${cwd}/sources.list`, `deb ${mirror} sid main\n`);
  const apt = [
    "apt-get",
    `-oDir::Etc::sourcelist=${cwd}/sources.list`,
    "-oDir::Etc::sourceparts=/dev/null",
    `-oDir::State::lists=${cwd}/lists`,
    `-oDir::Cache=${cwd}`,
  ];
  await step("Looking up Debian's odoo-19 package", [...apt, "update", "--error-on=any"]);
  await step("Downloading it", [...apt, "download", "odoo-19"], { cwd });
  const archives = readdirSync(cwd).filter((name) => name.endsWith(".deb"));
  await step(`Unpacking it into ${root} (1.2 GB)`, ["dpkg-deb", "--extract", ...archives, root], { cwd });
  rmSync(cwd, { recursive: true });
  // The package's links to fonts and scripts are relative: let them reach the machine's.
  for (const name of ["fonts", "fonts-font-awesome", "javascript"]) {
    symlinkSync(`/usr/share/${name}`, `${root}/usr/share/${name}`);
  }
  // Debian 12's ReportLab draws no barcode without these fonts, and looks for them under their former names.
  mkdirSync(`${root}/data/.fonts`, { recursive: true });
  for (const [former, name] of Object.entries({ n021003l: "NimbusRoman", n022003l: "NimbusMonoPS" })) {
    symlinkSync(`/usr/share/fonts/X11/Type1/${name}-Regular.pfb`, `${root}/data/.fonts/${former}.pfb`);
  }
}

/** Odoo 14 needs Debian 11's Python, so it gets a chroot. */
async function bootstrap14(root: string, mirror: string): Promise<void> {
  // In namespaces of their own, these steps leave no mount and no process behind when they are interrupted.
  const contained = ["setpriv", "--pdeathsig=KILL", "unshare", "--mount", "--pid", "--kill-child"];
  const bootstrap = [...contained, "debootstrap", "--variant=minbase", "bullseye", root, mirror];
  await step(`Installing a minimal Debian 11 into ${root}`, bootstrap, aptOptions);
  // Keeps the packages from starting their services.
  writeFileSync(`${root}/usr/sbin/policy-rc.d`, "#!/bin/sh\nexit 101\n", { mode: 0o755 });
  const install = [...contained, "chroot", root, ...aptInstall, "odoo-14"];
  await step("Installing Debian's odoo-14 package there (1.7 GB)", install, aptOptions);
}

export async function installOdoo(version: Version): Promise<void> {
  await installPackages(version);
  const root = rootOf(version);
  rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  await (version === 19 ? unpack19 : bootstrap14)(root, await debianMirror());
  createDirectory(`${root}/data`, "nobody");
  writeFileSync(marker(version), "");
}
