// One item of a file of evidence: a receipt, or `{receipt, details}`.
import { canonical } from "./canonical.ts";
import { isObject, type Json } from "./json.ts";

/** An entry as RFC 8785 text, which is what signatures and hashes cover, and what the store keeps. */
export interface EntryText {
  sequence: number;
  body: string;
  /** `null` where there are none or they were erased, and `undefined` where the file leaves them out. */
  details: string | null | undefined;
}

export function entryIn(value: Json): { receipt: Json; details: Json | undefined } {
  const isEntry = isObject(value) && value.proof === undefined && value.receipt !== undefined;
  return isEntry ? { receipt: value.receipt ?? null, details: value.details } : { receipt: value, details: undefined };
}

export function entryText(sequence: number, receipt: Json, details: Json | undefined): EntryText {
  const detailsText = details === undefined || details === null ? details : canonical(details);
  return { sequence, body: canonical(receipt), details: detailsText };
}

/** The sequence that a receipt claims for itself, to name it by before anything else is known of it. */
export function claimedSequence(receipt: unknown): number | undefined {
  const subject = isObject(receipt) ? receipt.credentialSubject : undefined;
  const sequence = isObject(subject) && isObject(subject.chain) ? subject.chain.sequence : undefined;
  return typeof sequence === "number" && Number.isSafeInteger(sequence) && sequence > 0 ? sequence : undefined;
}
