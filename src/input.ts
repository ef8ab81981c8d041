import * as z from "zod";
import { Failure } from "./failure.ts";

/** Validates a request's fields. The message names each place and never repeats a value. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message).slice(0, 300));
  throw new Failure("invalid", `${problems.join("; ")}.`, "Correct the request. Nothing was changed.");
}

export function bearerOf(request: Request): string | undefined {
  return /^Bearer +(.+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
}
