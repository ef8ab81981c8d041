/** Signs in on an approval's page, as a browser would. Gives the page's HTML, and a way to press Approve. */
export async function openApproval(url, odoo, login = "admin") {
  const post = (form, cookie = "") =>
    fetch(url, {
      method: "POST",
      redirect: "manual",
      headers: { origin: new URL(url).origin, cookie },
      body: new URLSearchParams(form),
    });
  const [cookie] = (await post({ login, secret: odoo.keys[login] })).headers.getSetCookie()[0].split(";");
  return {
    html: await (await fetch(url, { headers: { cookie } })).text(),
    approve: () => post({ decision: "approve" }, cookie),
  };
}

/** Approves what a call was held for, and gives the outcome as the model learns it. */
export async function approved(client, odoo, held) {
  if (!held.approval_id) throw new Error(`Not held: ${JSON.stringify(held)}`);
  await (await openApproval(held.url, odoo)).approve();
  return client.ok("odoo_changes", { id: held.approval_id });
}
