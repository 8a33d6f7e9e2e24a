import { codeOf } from "../emitter-sdk/errors.ts";
import { logFault } from "./log.ts";

export type RefusalReason = "bad-event" | "too-deep" | "too-large" | "bad-frame" | "storage" | "stopping" | "failed";

/** Why a request was not carried out. It goes back to the sender and into the log, so its message holds no content. */
export class Refusal extends Error {
  readonly reason: RefusalReason;

  constructor(reason: RefusalReason, message: string) {
    super(message);
    this.reason = reason;
  }
}

export function refusalFor(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  logFault("A request", error);
  return new Refusal("failed", "The daemon failed at this request. See its log, and `receipts doctor`.");
}

/** Wrong usage, or input that can't be read. A command prints the message and exits 2. */
export class InputError extends Error {}

export function unreadable(path: string, error: unknown): InputError {
  const code = codeOf(error);
  return new InputError(`${path} ${code === "ENOENT" ? "does not exist" : `can't be read (${code})`}.`);
}
