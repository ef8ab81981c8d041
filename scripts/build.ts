// Builds what the package ships, into dist/. It is bundled because npm's `overrides` do not reach those who install it.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { build, type Metafile } from "esbuild";
import { packageRoot } from "../src/cli/paths.ts";
import { run } from "../src/cli/process/children.ts";
import { supervise } from "../src/cli/process/supervise.ts";
import { licenceNotices } from "./licences.ts";
import { Problem } from "./problem.ts";

async function buildWorker(): Promise<Metafile> {
  const metafile = "dist/worker/meta.json";
  const { ok, output } = await run([
    "wrangler",
    "deploy",
    "--dry-run",
    "--outdir=dist/worker",
    `--metafile=${metafile}`,
  ]);
  if (!ok) throw new Problem(`The Worker did not build:\n${output}`);
  const meta = JSON.parse(readFileSync(metafile, "utf8"));
  for (const name of ["meta.json", "README.md", "index.js.map"]) rmSync(`dist/worker/${name}`, { force: true });
  const code = readFileSync("dist/worker/index.js", "utf8");
  writeFileSync("dist/worker/index.js", code.replace(/^\/\/# sourceMappingURL=index\.js\.map$/m, ""));
  return meta;
}

async function buildCommandLine(): Promise<Metafile> {
  const { metafile } = await build({
    entryPoints: ["src/cli/main.ts"],
    outdir: "dist/cli",
    bundle: true,
    // So that a command loads only what it needs.
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node22",
    // `policy check` loads the tools for their names, and never reads a PDF.
    external: ["wrangler", "unpdf"],
    // Bundled CommonJS asks for Node's own modules through `require`.
    banner: {
      js: 'import { createRequire as $require } from "node:module"; const require = $require(import.meta.url);',
    },
    metafile: true,
  });
  return metafile;
}

await supervise(async () => {
  process.chdir(packageRoot);
  rmSync("dist", { recursive: true, force: true });
  const bundles = [await buildWorker(), await buildCommandLine()];
  writeFileSync("dist/NOTICES.txt", licenceNotices(bundles));
});
