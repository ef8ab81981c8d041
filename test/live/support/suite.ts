import { afterAll, describe, inject } from "vitest";
import { startGateway } from "./gateway.ts";
import { connectOdoo } from "./odoo.ts";

export const odoos = inject("odoos").map(connectOdoo);

/** A gateway for the rest of this file. */
export async function useGateway(options = {}) {
  const gateway = await startGateway(options);
  afterAll(() => gateway.stop());
  return gateway;
}

/** Runs a group of tests once on each Odoo. */
export function onEachOdoo(title, define) {
  for (const odoo of odoos) describe(`${title}, on Odoo ${odoo.series}`, () => define(odoo));
}

/** A name that no other test, and no earlier run, has used. */
export function unique(stem) {
  return `${stem} ${crypto.randomUUID().slice(0, 8)}`;
}
