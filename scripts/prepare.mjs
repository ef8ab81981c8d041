// npm runs `prepare` before it packs, which is also how it installs from git. It runs it too after an install in the
// checkout itself, where the source is used and a build would only cost time.
import { realpathSync } from "node:fs";
import { run } from "../bin/foreground.mjs";

const { INIT_CWD = ".", npm_command } = process.env;
const isInCheckout = `${realpathSync(INIT_CWD)}/`.startsWith(`${realpathSync(".")}/`);

if (!isInCheckout || ["pack", "publish"].includes(npm_command)) {
  process.exit(await run(process.execPath, ["scripts/launch.mjs", "node", "scripts/build.ts"], { stdio: [0, 2, 2] }));
}
