import { Failure } from "../failure.ts";
import type { Model } from "./model.ts";

/** A model's row in `ir.model`, which fields and automations point at. */
export async function registryIdOf(model: Model): Promise<number> {
  const registry = await model.odoo.model("ir.model");
  const [id] = await registry.read<number[]>("search", { args: [[["model", "=", model.odooName]]] });
  if (id) return id;
  throw new Failure(
    "access",
    `This user cannot see ${model.name} among Odoo's models.`,
    "Customize as an Odoo administrator.",
  );
}
