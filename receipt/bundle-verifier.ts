import type { Bundle, ProvedReceipt } from "./bundle.ts";
import { isCheckpointSignedBy } from "./checkpoint.ts";
import { signedText } from "./digest.ts";
import { Flaw } from "./flaw.ts";
import { rootByProof } from "./inclusion.ts";
import { isObject } from "./json.ts";
import { canonicalOrFlaw } from "./json-lines.ts";
import { leafHash } from "./merkle.ts";
import { type ParsedReceipt, parseReceipt } from "./parse.ts";
import { didOf, keyFromDid, sameKey } from "./public-key.ts";
import { keyAfterRotation } from "./rotation.ts";
import { isSignedBy } from "./signed-note.ts";
import { checkDetails, Tally } from "./tally.ts";
import { checkClaim, type Verification, type VerifierOptions, withFlaw } from "./verifier.ts";

export type BundleOptions = Omit<VerifierOptions, "full">;

interface Placed {
  parsed: ParsedReceipt;
  sequence: number;
}

/** The sequence that a receipt claims for itself, to name it by before anything else is known of it. */
export function claimedSequence(receipt: unknown): number | undefined {
  const subject = isObject(receipt) ? receipt.credentialSubject : undefined;
  const sequence = isObject(subject) && isObject(subject.chain) ? subject.chain.sequence : undefined;
  return typeof sequence === "number" && Number.isSafeInteger(sequence) && sequence > 0 ? sequence : undefined;
}

/** Call `begin`, `add` for each of the bundle's receipts, then `finish`. They throw a `Flaw`; hand that to `result`. */
export class BundleVerifier {
  readonly #bundle: Bundle;
  readonly #options: BundleOptions;
  readonly #tally = new Tally();
  /** Each key, with the sequence after which it signs. */
  readonly #keys: { after: number; key: Uint8Array }[] = [];
  #count = 0;
  #withoutDetails = 0;

  constructor(bundle: Bundle, options: BundleOptions) {
    this.#bundle = bundle;
    this.#options = options;
  }

  /** Follows the key's history, and checks that its last key signed the checkpoint and the statement. */
  begin(): void {
    const { checkpoint, statement, rotations } = this.#bundle;
    let key = this.#firstKey();
    this.#keys.push({ after: 0, key });
    for (const rotation of rotations) {
      const { parsed, sequence } = this.#place(rotation);
      checkClaim({ sequence, text: signedText(parsed.whole), signature: parsed.signature, key });
      key = keyAfterRotation(parsed.subject.keyRotation ?? null, key, sequence);
      this.#keys.push({ after: sequence, key });
    }
    if (!isCheckpointSignedBy(checkpoint, key)) {
      throw new Flaw("checkpoint", "The chain's key did not sign the checkpoint, or a key rotation was left out.");
    }
    if (!isSignedBy(statement.note, checkpoint.origin, key) || statement.claims.root !== checkpoint.root) {
      throw new Flaw("session-count", "The statement was edited, or belongs to another checkpoint.");
    }
    this.#checkAnchors();
  }

  add(proved: ProvedReceipt): void {
    const { parsed, sequence } = this.#place(proved);
    const { session, receipts } = this.#bundle.statement.claims;
    const runtime = isObject(parsed.issuer.runtime) ? parsed.issuer.runtime : {};
    const expected = this.#count + 1;
    if (parsed.issuer.session_id !== session) throw new Flaw("session-count", "it is of another session", sequence);
    if (runtime.session_count !== expected || expected > receipts) {
      const problem = `it is not number ${expected} of its session: a receipt was left out, repeated or moved`;
      throw new Flaw("session-count", problem, sequence);
    }
    const key = this.#keys.findLast(({ after }) => after < sequence)?.key ?? this.#firstKey();
    (this.#options.onClaim ?? checkClaim)({
      sequence,
      text: signedText(parsed.whole),
      signature: parsed.signature,
      key,
    });
    this.#tally.addRuntime(runtime, sequence);
    if (runtime.details_hash !== undefined && (proved.details ?? null) === null) this.#withoutDetails += 1;
    this.#count = expected;
  }

  finish(): void {
    const { receipts } = this.#bundle.statement.claims;
    if (this.#count === receipts) return;
    const counts = `the signer counted ${receipts} in the session, and the bundle has ${this.#count}`;
    throw new Flaw("session-count", `Receipts were left out at the end: ${counts}.`);
  }

  result(flaw?: Flaw): Verification {
    const confirmed = this.#options.key !== undefined;
    const [first] = this.#keys;
    const { size } = this.#bundle.checkpoint;
    const notChecked = [
      !confirmed && "Who signed: the signer is unconfirmed, since the key was taken from the bundle itself. Pin it.",
      `What the session did after the bundle was made, at receipt ${size} of its chain.`,
      this.#withoutDetails > 0 && `Details: those of ${this.#withoutDetails} of its receipts were withheld or erased.`,
    ];
    const result: Verification = {
      valid: true,
      receipts: this.#count,
      gaps: this.#tally.gaps,
      recovered: this.#tally.recovered,
      erased: 0,
      uncleanStops: 0,
      part: { session: this.#bundle.statement.claims.session },
      signer: first && { id: didOf(first.key), confirmed },
      notes: [],
      notChecked: notChecked.filter((item) => item !== false),
    };
    return flaw ? withFlaw(result, flaw) : result;
  }

  #firstKey(): Uint8Array {
    const [first] = this.#bundle.receipts;
    if (!first) throw new Flaw("session-count", "All of the session's receipts were left out.");
    const own = keyFromDid(this.#place(first).parsed.issuerId);
    if (!own) throw new Flaw("malformed", "The bundle's receipts do not spell out their signer.");
    if (this.#options.key && !sameKey(own, this.#options.key)) {
      throw new Flaw("signature", `The bundle's signer is ${didOf(own)}, which is not the pinned key.`);
    }
    return own;
  }

  /** Checks that a receipt stands in the checkpoint's tree byte for byte, and that its details are its own. */
  #place({ receipt, inclusion, details = null }: ProvedReceipt): Placed {
    const { size, root } = this.#bundle.checkpoint;
    const sequence = claimedSequence(receipt);
    if (sequence === undefined) throw new Flaw("malformed", "The bundle holds a receipt that has no sequence.");
    const body = canonicalOrFlaw(receipt, sequence);
    if (rootByProof(leafHash(body), sequence - 1, size, inclusion) !== root) {
      throw new Flaw("checkpoint", "the checkpoint does not cover it: it or its proof was edited or added", sequence);
    }
    if (details !== null) checkDetails(body, canonicalOrFlaw(details, sequence), sequence);
    return { parsed: parseReceipt(receipt, sequence), sequence };
  }

  #checkAnchors(): void {
    const { origin, size, root } = this.#bundle.checkpoint;
    for (const { name, checkpoint } of this.#options.anchors ?? []) {
      if (checkpoint.origin === origin && checkpoint.size !== size) {
        const sizes = `covers ${size} receipts and ${name} covers ${checkpoint.size}`;
        throw new Flaw("unreadable", `The bundle's checkpoint ${sizes}. Only an export can tie the two together.`);
      }
      if (checkpoint.root !== root) throw new Flaw("checkpoint", `The bundle is not of the chain that ${name} covers.`);
    }
  }
}
