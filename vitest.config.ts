import { randomBytes } from "node:crypto";
import { cloudflareTest, readD1Migrations } from "@cloudflare/vitest-plugin";
import { defineConfig } from "vitest/config";
// The plugin does not run the `[build]` command of wrangler.toml.
import "./scripts/build-card.ts";

const bindings = {
  ADMIN_TOKEN: randomBytes(24).toString("hex"),
  ENCRYPTION_KEYS: `k1:${randomBytes(32).toString("base64")}`,
  MIGRATIONS: await readD1Migrations("migrations/d1"),
};

export default defineConfig({
  plugins: [cloudflareTest({ wrangler: { configPath: "./wrangler.toml" }, miniflare: { bindings } })],
  test: { include: ["test/unit/**/*.test.ts"], testTimeout: 30_000 },
});
