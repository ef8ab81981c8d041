// Bundles the chat card into the one page that the Worker imports. Wrangler runs this before it bundles the Worker.
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { buildSync } from "esbuild";

const root = resolve(import.meta.dirname, "..");

/** Esbuild escapes `</script` and `</style`, so its output can stand inline. */
function bundle(entry: string): string {
  const { outputFiles } = buildSync({
    entryPoints: [resolve(root, entry)],
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    write: false,
  });
  return outputFiles.map(({ text }) => text).join("");
}

const page = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Odoo</title>
<style>${bundle("card/style.css")}</style>
</head>
<body><main></main><script type="module">${bundle("card/main.tsx")}</script></body>
</html>
`;

// Another build in this checkout may be reading the page.
const draft = resolve(root, `.cache/card.${process.pid}`);
mkdirSync(resolve(root, ".cache"), { recursive: true });
writeFileSync(draft, page);
renameSync(draft, resolve(root, ".cache/card.html"));
