import { afterAll, expect, test, vi } from "vitest";
import { launchChromium } from "./support/browser.ts";
import { download, get, put, upload } from "./support/files.ts";
import { onEachOdoo, useGateway } from "./support/suite.ts";

const gateway = await useGateway();
const browser = await launchChromium();
afterAll(() => browser.close());

const EXPORT = ["odoo_export", { model: "res.country", fields: ["code"], order: "code" }];
const ASK = ["odoo_import", { model: "res.partner" }];

onEachOdoo("links", async (odoo) => {
  const team = await gateway.tenant(odoo);
  const [demo, admin] = [await team.as("demo"), await team.as("admin")];

  async function signedIn(url, login = "demo") {
    const page = await (await browser.newContext({ viewport: { width: 390, height: 700 }, isMobile: true })).newPage();
    await page.goto(url);
    await page.fill("[name=login]", login);
    await page.fill("[name=secret]", odoo.keys[login]);
    await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Sign in" }).click()]);
    return page;
  }

  test("a file goes to its owner alone, on any of their connections", async () => {
    const { url } = await demo.ok(...EXPORT);
    const { upload_url } = await demo.ok(...ASK);
    const [stranger, revoked] = [await (await gateway.tenant(odoo)).as("demo"), await team.as("demo")];
    expect((await get(revoked, url)).status).toBe(200);
    await team.api("DELETE", `/tokens/${revoked.id}`);
    const statuses = async (user) => [(await get(user, url)).status, (await put(user, upload_url, "name\nA")).status];

    expect([(await fetch(url)).status, (await fetch(upload_url, { method: "PUT", body: "A" })).status]).toEqual([
      401, 401,
    ]);
    expect(await statuses(admin)).toEqual([404, 404]);
    expect(await statuses(stranger)).toEqual([401, 401]);
    expect(await statuses(revoked)).toEqual([401, 401]);
    expect(await statuses(demo)).toEqual([200, 201]);
    expect((await admin.call("odoo_import", { model: "res.partner", file: upload_url })).error.message).toContain(
      "no file",
    );
    expect(await (await signedIn(url, "admin")).innerText("main")).toContain(
      "nothing at this address that admin may see",
    );
  });

  test("an expired link gives nothing, and its file leaves R2", async () => {
    const own = await gateway.tenant(odoo);
    const user = await own.as("demo");
    const [{ url }, { upload_url }] = [await user.ok(...EXPORT), await user.ok(...ASK)];
    const file = await upload(user, "name\nA");
    const stored = async () => (await (await gateway.bucket()).list({ prefix: `tenants/${own.slug}/files/` })).objects;
    expect(await stored()).not.toEqual([]);
    const [{ hours }] = await own.sql("SELECT round((max(expires_at) - ?) / 3.6e6) AS hours FROM files", Date.now());
    expect(hours).toBe(24);

    await own.sql("UPDATE files SET expires_at = ?", Date.now());
    expect([(await get(user, url)).status, (await put(user, upload_url, "A")).status]).toEqual([404, 404]);
    expect((await user.call("odoo_import", { model: "res.partner", file })).error.fix).toContain("24 hours");
    await vi.waitFor(async () => expect(await stored()).toEqual([]), { timeout: 15_000, interval: 200 });
  });

  test("a link takes one file, within its limit, with or without a length", async () => {
    const { upload_url } = await demo.ok(...ASK);
    const errorOf = async (body) => (await (await put(demo, upload_url, body)).json()).error.message;
    expect(await errorOf(Buffer.alloc(20 * 2 ** 20 + 1))).toBe("The file is over the limit of 20 MB.");
    expect(await errorOf("")).toBe("The file is empty.");
    expect(await errorOf(new FormData())).toBe("The body is a form, not a file.");
    expect((await put(demo, upload_url, new Blob(["first"]).stream())).status).toBe(201);
    expect(await errorOf("second")).toBe("This link already has its file.");
    expect(String(await download(demo, upload_url))).toBe("first");
  });

  test("a page that was uploaded is served as a download that cannot run", async () => {
    const { upload_url } = await demo.ok(...ASK);
    await put(demo, upload_url, "<script>alert(1)</script>", 'é"\r\n/x.html');
    expect(Object.fromEntries((await get(demo, upload_url)).headers)).toMatchObject({
      "content-type": "application/octet-stream",
      "content-disposition": `attachment; filename="__x.html"; filename*=UTF-8''%C3%A9_x.html`,
      "content-security-policy": "sandbox; default-src 'none'",
      "x-content-type-options": "nosniff",
    });
  });

  test("on a phone, a person signs in once, then downloads, picks a file and drops another", async () => {
    const { url } = await demo.ok(...EXPORT);
    const page = await signedIn(url);
    const [saved] = await Promise.all([page.waitForEvent("download"), page.getByText("Download").click()]);
    expect(Buffer.concat(await (await saved.createReadStream()).toArray())).toEqual(await download(demo, url));

    const [picked, dropped] = [await demo.ok(...ASK), await demo.ok(...ASK)];
    await page.goto(picked.upload_url);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
    await page.setInputFiles("input", { name: "empty.csv", mimeType: "text/csv", buffer: Buffer.alloc(0) });
    await page.getByText("The file is empty.").waitFor();
    // The page loads again when the upload ends, so the bar's last state is kept outside it.
    await page.locator("progress").evaluate((bar) => {
      const keep = () => sessionStorage.setItem("bar", `${bar.checkVisibility() ? "shown" : "hidden"} at ${bar.value}`);
      bar.value = 0;
      new MutationObserver(keep).observe(bar, { attributes: true });
    });
    await page.setInputFiles("input", {
      name: "Clients été.csv",
      mimeType: "text/csv",
      buffer: Buffer.from("name\nA"),
    });
    await page.getByText("Clients été.csv").waitFor();
    expect(await page.evaluate("sessionStorage.bar")).toBe("shown at 1");

    await page.goto(dropped.upload_url);
    const dataTransfer = await page.evaluateHandle(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(["name\nB\nC"], "dropped.csv"));
      return transfer;
    });
    await page.dispatchEvent(".drop", "drop", { dataTransfer });
    await page.getByText("File received").waitFor();
    const count = async ({ file }) =>
      (await demo.ok("odoo_import", { model: "res.partner", file, dry_run: true })).to_create;
    expect([await count(picked), await count(dropped)]).toEqual([1, 2]);
  });
});
