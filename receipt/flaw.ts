export type FlawCode =
  | "empty"
  | "unreadable"
  | "malformed"
  | "sequence"
  | "link"
  | "signature"
  | "proof"
  | "signer"
  | "rotation"
  | "session-count"
  | "job-end"
  | "witness"
  | "details"
  | "checkpoint"
  | "break"
  | "index"
  | "gaps";

/** Evidence that does not hold. The checks throw it; a verification catches it and returns it in its result. */
export class Flaw extends Error {
  readonly code: FlawCode;
  /** The first bad receipt, where the flaw lies in one. */
  readonly sequence: number | undefined;

  constructor(code: FlawCode, message: string, sequence?: number) {
    super(sequence === undefined ? message : `Receipt ${sequence}: ${message}.`);
    this.code = code;
    this.sequence = sequence;
  }
}
