import { signedText } from "./digest.ts";
import { type EntryText, entryIn, entryText } from "./entry.ts";
import { Flaw } from "./flaw.ts";
import { ISSUER_NAME } from "./issue.ts";
import type { Json } from "./json.ts";
import { checkLayers } from "./layers.ts";
import { checkOwnProof } from "./links.ts";
import { parseReceipt } from "./parse.ts";
import { verifySignature } from "./primitives.ts";
import { didOf, keyFromDid } from "./public-key.ts";
import { type Verification, withFlaw } from "./verifier.ts";

/** For one receipt from the middle of a chain, of which only its signature and its details can be checked. */
export class LoneReceiptVerifier {
  readonly #sequence: number;
  readonly #isPinned: boolean;
  #key: Uint8Array | undefined;

  constructor(sequence: number, pinned: Uint8Array | undefined) {
    this.#sequence = sequence;
    this.#isPinned = pinned !== undefined;
    this.#key = pinned;
  }

  addItem(item: Json): EntryText {
    const sequence = this.#sequence;
    const { receipt, ...layers } = entryIn(item);
    const parsed = parseReceipt(receipt, sequence);
    this.#key ??= keyFromDid(parsed.issuerId);
    if (!this.#key) throw new Flaw("signer", "The receipt does not spell out its key. Give the signer's PEM key.");
    if (!verifySignature(parsed.signature, signedText(parsed.whole), this.#key)) {
      const causes =
        "it was edited, or signed by another key. One from after a key rotation, or under a team's key, needs a bundle or an export";
      throw new Flaw("signature", `its signature does not match: ${causes}`, sequence);
    }
    if (parsed.issuer.name === ISSUER_NAME) checkOwnProof(parsed, sequence);
    const entry = entryText(sequence, receipt, layers);
    checkLayers(entry.body, entry, sequence);
    return entry;
  }

  finish(): void {}

  result(flaw?: Flaw): Verification {
    const confirmed = this.#isPinned;
    const notChecked = [
      !confirmed && "Who signed: the signer is unconfirmed, since the key was taken from the receipt itself. Pin it.",
      "Its place in the chain, and every other receipt: that takes a bundle or an export.",
    ];
    const result: Verification = {
      valid: true,
      receipts: flaw ? 0 : 1,
      gaps: 0,
      recovered: 0,
      erased: 0,
      uncleanStops: 0,
      part: { sequence: this.#sequence },
      signer: this.#key && { id: didOf(this.#key), confirmed },
      notes: [],
      notChecked: notChecked.filter((item) => item !== false),
    };
    return flaw ? withFlaw(result, flaw) : result;
  }
}
