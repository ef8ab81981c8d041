import { Failure } from "../failure.ts";

/** The command was not given as it must be, and nothing was tried. It ends with exit code 2. */
export class UsageError extends Failure {
  constructor(message: string, fix: string) {
    super("invalid", message, fix);
  }
}
