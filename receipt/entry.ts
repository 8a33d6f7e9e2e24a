// One item of a file of evidence: a receipt, or `{receipt, details, content}`.
import { canonical } from "./canonical.ts";
import { isObject, type Json } from "./json.ts";
import type { Layer, LayerTexts } from "./layers.ts";

/** An entry as RFC 8785 text, which is what signatures and hashes cover, and what the store keeps. */
export interface EntryText extends LayerTexts {
  sequence: number;
  body: string;
}

export type LayerValues = Partial<Record<Layer, Json>>;

export function entryIn(value: Json): LayerValues & { receipt: Json } {
  const isEntry = isObject(value) && value.proof === undefined && value.receipt !== undefined;
  return isEntry
    ? { receipt: value.receipt ?? null, details: value.details, content: value.content }
    : { receipt: value };
}

export function entryText(sequence: number, receipt: Json, { details, content }: LayerValues): EntryText {
  const textOf = (value: Json | undefined): string | null | undefined =>
    value === undefined || value === null ? value : canonical(value);
  return {
    sequence,
    body: canonical(receipt),
    details: textOf(details),
    ...(content !== undefined && { content: textOf(content) }),
  };
}

/** The sequence that a receipt claims for itself, to name it by before anything else is known of it. */
export function claimedSequence(receipt: unknown): number | undefined {
  const subject = isObject(receipt) ? receipt.credentialSubject : undefined;
  const sequence = isObject(subject) && isObject(subject.chain) ? subject.chain.sequence : undefined;
  return typeof sequence === "number" && Number.isSafeInteger(sequence) && sequence > 0 ? sequence : undefined;
}
