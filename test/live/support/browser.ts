import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import jsQR from "jsqr";
import { chromium } from "playwright-core";
import { afterAll, onTestFinished } from "vitest";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function launchChromium() {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((directory) => NAMES.map((name) => join(directory, name)));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("The browser tests need Chromium. Install it, or set CHROMIUM to its path.");
  // Odoo's pages ask for fonts and pictures from the internet.
  const loopbackOnly = [
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  ];
  return chromium.launch({
    executablePath,
    args: ["--disable-quic", "--disable-background-networking", ...loopbackOnly],
  });
}

/** Chromium for the rest of this file, and an app for OAuth to come back to. */
export async function useBrowser() {
  const browser = await launchChromium();
  const app = createServer((_request, response) => response.end("Back in the app"));
  await once(app.listen(0, "127.0.0.1"), "listening");
  afterAll(() => Promise.all([browser.close(), app.close()]));
  /** Each page has its own cookies. */
  async function open(url) {
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    await page.goto(String(url));
    return page;
  }
  return { open, callback: `http://127.0.0.1:${app.address().port}/callback` };
}

/** Presses a button or follows a link, and waits for the page that it leads to. */
export async function press(page, name, role = "button") {
  await Promise.all([page.waitForEvent("load"), page.getByRole(role, { name, exact: true }).click()]);
}

export async function signIn(page, login, secret, button = "Sign in") {
  await page.getByLabel("Odoo login").fill(login);
  await page.getByLabel("API key").fill(secret);
  await press(page, button);
}

/** Reads the page's QR code from its pixels, as a camera would. */
export async function readQrCode(page) {
  const png = await page.getByRole("img", { name: "QR code" }).screenshot({ caret: "initial" });
  const { data, width, height } = await page.evaluate(
    async (bytes) => {
      const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const { width, height } = picture;
      const canvas = new OffscreenCanvas(width, height).getContext("2d");
      canvas.drawImage(picture, 0, 0);
      return { data: canvas.getImageData(0, 0, width, height).data, width, height };
    },
    [...png],
  );
  return jsQR(data, width, height).data;
}
