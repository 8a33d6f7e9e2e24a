import { signedText } from "./digest.ts";
import { Flaw } from "./flaw.ts";
import { ISSUER_NAME } from "./issue.ts";
import type { Json } from "./json.ts";
import { canonicalOrFlaw, entryIn } from "./json-lines.ts";
import { checkOwnProof } from "./links.ts";
import { parseReceipt } from "./parse.ts";
import { verifySignature } from "./primitives.ts";
import { didOf, keyFromDid } from "./public-key.ts";
import { checkDetails } from "./tally.ts";
import type { Verification } from "./verifier.ts";

/** One receipt from the middle of a chain, of which only its signature and its details can be checked. Throws a `Flaw`. */
export function verifyLoneReceipt(entry: Json, sequence: number, pinned: Uint8Array | undefined): Verification {
  const { receipt, details = null } = entryIn(entry);
  const body = canonicalOrFlaw(receipt, sequence);
  const parsed = parseReceipt(receipt, sequence);
  const key = pinned ?? keyFromDid(parsed.issuerId);
  if (!key) throw new Flaw("signer", "The receipt does not spell out its key. Give the signer's PEM key.");
  if (!verifySignature(parsed.signature, signedText(parsed.whole), key)) {
    const causes = "it was edited, or signed by another key. One from after a key rotation needs a bundle or an export";
    throw new Flaw("signature", `its signature does not match: ${causes}`, sequence);
  }
  if (parsed.issuer.name === ISSUER_NAME) checkOwnProof(parsed, sequence);
  if (details !== null) checkDetails(body, canonicalOrFlaw(details, sequence), sequence);
  const notChecked = [
    !pinned && "Who signed: the signer is unconfirmed, since the key was taken from the receipt itself. Pin it.",
    "Its place in the chain, and every other receipt: that takes a bundle or an export.",
  ];
  return {
    valid: true,
    receipts: 1,
    gaps: 0,
    recovered: 0,
    erased: 0,
    uncleanStops: 0,
    part: { sequence },
    signer: { id: didOf(key), confirmed: pinned !== undefined },
    notes: [],
    notChecked: notChecked.filter((item) => item !== false),
  };
}
