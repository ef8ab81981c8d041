import { createInterface } from "node:readline/promises";
import { run } from "../../../src/cli/process/children.ts";
import { Problem } from "../../problem.ts";
import type { Version } from "../layout.ts";
import { step } from "../step.ts";

const named = (prefix: string, names: string) => names.split(/\s+/).map((name) => prefix + name);

const needed: Record<Version, string[]> = {
  14: ["postgresql-15", "debian-archive-keyring", "debootstrap"],
  19: [
    "postgresql-15",
    "debian-archive-keyring",
    "wkhtmltopdf",
    ...named("fonts-", "dejavu-core font-awesome glyphicons-halflings inconsolata ocr-b roboto-unhinted"),
    ...named("libjs-", "jquery jquery-form underscore"),
    ...named(
      "python3-",
      `asn1crypto babel cbor2 chardet cryptography dateutil docutils freezegun geoip2 gevent greenlet idna jinja2
       libsass lxml magic markupsafe num2words ofxparse openpyxl openssl passlib pil polib psutil psycopg2 pypdf pypdf2
       qrcode renderpm reportlab requests rjsmin serial stdnum tz urllib3 usb vobject werkzeug xlrd xlsxwriter xlwt zeep`,
    ),
  ],
};

export const aptInstall = ["apt-get", "install", "-y", "--no-install-recommends"];
export const aptOptions = {
  env: { ...process.env, DEBIAN_FRONTEND: "noninteractive", LC_ALL: "C.UTF-8" },
  progress: /(Retrieving|Extracting|Unpacking|Configuring|Setting up) [\w+-]+/,
};

async function agrees(question: string): Promise<boolean> {
  // Without `terminal`, Ctrl-C stays a signal instead of becoming a key press.
  const lines = createInterface({ input: process.stdin, terminal: false });
  process.stderr.write(`${question} [y/N] `);
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^y(es)?$/i.test(value.trim());
}

/** Installs on the machine itself what this version needs and lacks. */
export async function installPackages(version: Version): Promise<void> {
  const { stdout } = await run(["dpkg-query", "--show", `--showformat=\${Package} \${db:Status-Status}\n`]);
  const statuses = new Set(stdout.split("\n"));
  const missing = needed[version].filter((name) => !statuses.has(`${name} installed`));
  if (missing.length === 0) return;

  console.error(`Odoo ${version} needs these Debian packages on this machine:\n  ${missing.join(" ")}`);
  if (process.stdin.isTTY && !(await agrees("Install them with apt-get?"))) {
    throw new Problem("Nothing was installed. Install those packages yourself, or start Docker, and run this again.");
  }
  await updateLists();
  // After an interrupted installation, apt-get refuses to work until dpkg has finished it.
  await run(["dpkg", "--configure", "--pending"], { env: aptOptions.env });
  await step("Installing the packages", [...aptInstall, "-o", "DPkg::Lock::Timeout=300", ...missing], aptOptions);
}

const updateLists = () => step("Updating apt's package lists", ["apt-get", "update"], aptOptions);

/** The Debian mirror that this machine already uses. */
export async function debianMirror(): Promise<string> {
  const query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Codename: bookworm", "Origin: Debian"];
  const find = async () => (await run(query)).stdout.split("\n")[0];
  const mirror = (await find()) || (await updateLists().then(find));
  if (mirror) return mirror;
  throw new Problem("apt knows no Debian 12 mirror. Add one to /etc/apt/sources.list and run this again.");
}
