import { Failure } from "../src/failure.ts";

/** A failure that the user can put right, whose message names both the cause and the fix. */
export class Problem extends Failure {
  constructor(message: string) {
    super("unavailable", message, "");
  }
}
