import { type Failure, notFound } from "../failure.ts";

export function unknownTenant(): Failure {
  return notFound("There is no team at this address.", "Check the URL with your team admin.");
}
