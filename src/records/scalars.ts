import { Failure } from "../failure.ts";
import { quote } from "../json.ts";
import type { Hop } from "./model.ts";

const CHOICES_SHOWN = 40;

export function isEmpty(value: unknown): boolean {
  return value === false || value === null || value === "";
}

export function misfit({ model, field }: Hop, value: unknown, fix: string): Failure {
  return new Failure(
    "invalid",
    `${quote(value)} does not fit ${model.nameOf(field)} (${field.type}) of ${model.name}.`,
    fix,
  );
}

export function toBoolean(hop: Hop, value: unknown): boolean {
  const text = String(value ?? "")
    .trim()
    .toLowerCase();
  if (typeof value !== "object" && ["true", "yes", "1"].includes(text)) return true;
  if ((value === null || typeof value !== "object") && ["false", "no", "0", ""].includes(text)) return false;
  throw misfit(hop, value, "Use true or false.");
}

export function toNumber(hop: Hop, value: unknown): number {
  const number = typeof value === "string" && /^\s*[+-]?\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;
  if (typeof number === "number" && Number.isFinite(number)) return number;
  throw misfit(hop, value, "Use a plain number, such as 1234.5, with no unit or separator.");
}

export function toText(hop: Hop, value: unknown): string {
  if (typeof value === "string" || typeof value === "number") return String(value);
  throw misfit(hop, value, "Use text.");
}

/** A choice by its key or its label. */
export async function toChoice({ model, field }: Hop, value: unknown): Promise<string | number> {
  const wanted = toText({ model, field }, value).trim();
  const choices = () => model.find(field.name)?.choices ?? [];
  const matches = () => {
    const exact = choices().filter(([key]) => String(key) === wanted);
    const loose = choices().filter((names) =>
      names.some((name) => String(name).toLowerCase() === wanted.toLowerCase()),
    );
    return exact.length > 0 ? exact : loose;
  };
  if (matches().length === 0) await model.refresh();
  const [choice, another] = matches();
  if (choice && !another) return choice[0];
  throw notAChoice({ model, field: model.find(field.name) ?? field }, value);
}

export function notAChoice({ model, field }: Hop, value: unknown): Failure {
  const choices = field.choices ?? [];
  const wanted = String(value).toLowerCase();
  const near = choices.filter((names) => names.some((name) => String(name).toLowerCase().includes(wanted)));
  const shown = (choices.length > CHOICES_SHOWN && near.length > 0 ? near : choices).slice(0, CHOICES_SHOWN);
  return new Failure(
    "invalid",
    `${quote(value)} is not one of the choices of ${model.nameOf(field)} on ${model.name}.`,
    `Use one of: ${shown.map(([key, label]) => `${key} (${label})`).join(", ")}${shown.length < choices.length ? ", …" : "."}`,
  );
}
