export type EmitErrorCode =
  /** No daemon answered, or it went away. Start it and connect again. The event may have been recorded. */
  | "unreachable"
  /** No acknowledgement came in time. The event may still be recorded. */
  | "timeout"
  /** The daemon did not record the event; `reason` and the message say why. */
  | "refused"
  /** The caller's mistake: the event is malformed or too large, or the emitter is closed. Fix the call. */
  | "invalid"
  /** Too much is in flight. Await earlier events, then try again. */
  | "overloaded";

export class EmitError extends Error {
  override readonly name = "EmitError";
  readonly code: EmitErrorCode;
  /** One content-free word for the cause, such as `storage` or `too-large`. */
  readonly reason: string;

  constructor(code: EmitErrorCode, message: string, options: { reason?: string; cause?: unknown } = {}) {
    super(message, "cause" in options ? { cause: options.cause } : undefined);
    this.code = code;
    this.reason = options.reason ?? code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or SQLite error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}
