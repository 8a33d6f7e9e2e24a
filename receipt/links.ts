import { canonical } from "./canonical.ts";
import { schemaDepartures } from "./departures.ts";
import { digestOf } from "./digest.ts";
import { Flaw } from "./flaw.ts";
import { ISSUER_NAME, proofFor } from "./issue.ts";
import { isObject, type Json } from "./json.ts";
import { toMultibase } from "./multibase.ts";
import type { ParsedReceipt } from "./parse.ts";

const MAX_NOTES = 20;

/** For our own receipts: that the part of the proof which no signature covers is as it was issued. */
export function checkOwnProof({ whole, issuerId, proofText, signature }: ParsedReceipt, sequence: number): void {
  const date = typeof whole.issuanceDate === "string" ? whole.issuanceDate : "";
  if (proofText !== canonical(proofFor(issuerId, date, toMultibase(signature)))) {
    throw new Flaw("proof", "its proof was edited", sequence);
  }
}

/** The rules that tie each receipt to those before it. Signatures are not its business. */
export class Links {
  /** What is odd, but no failure. */
  readonly notes = new Set<string>();
  #first: ParsedReceipt | undefined;
  /** `undefined` where the receipt before was skipped. */
  #previousHash: string | null | undefined = null;
  #hasSkipped = false;
  #ended = false;
  readonly #sessionCounts = new Map<string, number>();
  readonly #idempotencyKeys = new Set<Json>();

  check(receipt: ParsedReceipt, signed: string, sequence: number): void {
    this.#checkPlace(receipt, sequence);
    if (receipt.issuer.name === ISSUER_NAME) {
      checkOwnProof(receipt, sequence);
      this.#checkSessionCount(receipt, sequence);
    } else {
      this.#noteOddities(receipt);
    }
    this.#previousHash = digestOf(signed);
    this.#ended = receipt.chain.terminal === true;
  }

  /** Some receipts are passed over, so that the next link and the sessions' counts can't be checked. */
  skip(): void {
    this.#previousHash = undefined;
    this.#hasSkipped = true;
  }

  #checkPlace(receipt: ParsedReceipt, sequence: number): void {
    const { chain } = receipt;
    const first = (this.#first ??= receipt);
    if (typeof chain.chain_id !== "string" || chain.chain_id !== first.chain.chain_id) {
      throw new Flaw("link", "its chain_id is not that of the chain", sequence);
    }
    if (receipt.issuerId !== first.issuerId) throw new Flaw("link", "its issuer is not that of the chain", sequence);
    if (chain.sequence !== sequence) {
      const found = typeof chain.sequence === "number" ? `receipt ${chain.sequence}` : "one with no sequence";
      throw new Flaw("sequence", `it is missing, and ${found} stands in its place`, sequence);
    }
    if (this.#ended) throw new Flaw("link", "it follows a terminal receipt", sequence);
    if (this.#previousHash !== undefined && chain.previous_receipt_hash !== this.#previousHash) {
      throw new Flaw("link", "its previous_receipt_hash does not match the receipt before it", sequence);
    }
  }

  #checkSessionCount({ issuer }: ParsedReceipt, sequence: number): void {
    if (this.#hasSkipped || typeof issuer.session_id !== "string") return;
    const expected = (this.#sessionCounts.get(issuer.session_id) ?? 0) + 1;
    if (!isObject(issuer.runtime) || issuer.runtime.session_count !== expected) {
      throw new Flaw("session-count", `it is not counted as receipt ${expected} of its session`, sequence);
    }
    this.#sessionCounts.set(issuer.session_id, expected);
  }

  #noteOddities(receipt: ParsedReceipt): void {
    if (this.notes.size >= MAX_NOTES) return;
    for (const departure of schemaDepartures(receipt)) this.notes.add(`Departs from the schema: ${departure}.`);
    const key = receipt.action.idempotency_key;
    if (key === undefined) return;
    if (this.#idempotencyKeys.has(key)) this.notes.add(`The idempotency_key ${canonical(key)} is repeated: a retry?`);
    this.#idempotencyKeys.add(key);
  }
}
