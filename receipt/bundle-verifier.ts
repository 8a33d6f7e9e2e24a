import { type BundleHead, type ProvedReceipt, parseProvedReceipt } from "./bundle.ts";
import { isCheckpointSignedBy } from "./checkpoint.ts";
import { signedText } from "./digest.ts";
import { claimedSequence, type EntryText, entryText } from "./entry.ts";
import { Flaw } from "./flaw.ts";
import { isConsistent, rootByProof } from "./inclusion.ts";
import { isObject, type Json } from "./json.ts";
import { checkLayers } from "./layers.ts";
import { leafHash } from "./merkle.ts";
import { type ParsedReceipt, parseReceipt } from "./parse.ts";
import { keyFromDid } from "./public-key.ts";
import { keyAfterRotation } from "./rotation.ts";
import { isSignedBy } from "./signed-note.ts";
import { ChainSigner } from "./signer.ts";
import { Tally } from "./tally.ts";
import { checkClaim, type Verification, type VerifierOptions, withFlaw } from "./verifier.ts";
import { describeWitnessed, type Witnessed, witnessedIn } from "./witnesses.ts";

/** Takes a bundle's receipts one at a time. `addItem` and `finish` throw a `Flaw`; hand that to `result`. */
export class BundleVerifier {
  readonly #head: BundleHead;
  readonly #options: VerifierOptions;
  readonly #tally = new Tally();
  /** Each key, with the sequence after which it signs. */
  readonly #keys: { after: number; key: Uint8Array }[] = [];
  /** By session, how many of its receipts have come, and the sequence of the last. */
  readonly #read = new Map<string, { count: number; last: number }>();
  #signer: ChainSigner | undefined;
  #count = 0;
  #firstSequence = 0;
  #lastSequence = 0;
  #witnessed: Witnessed[] | undefined;
  #withoutDetails = 0;

  constructor(head: BundleHead, options: VerifierOptions) {
    this.#head = head;
    this.#options = options;
  }

  addItem(item: Json): EntryText {
    const { parsed, entry } = this.#checkInclusion(parseProvedReceipt(item));
    const { sequence } = entry;
    if (this.#count === 0) this.#checkHead(parsed);
    const session = typeof parsed.issuer.session_id === "string" ? parsed.issuer.session_id : "";
    const [receipts, count] = [this.#head.statement.counts.get(session), this.#read.get(session)?.count ?? 0];
    const runtime = isObject(parsed.issuer.runtime) ? parsed.issuer.runtime : {};
    const number = Number(runtime.session_count);
    if (receipts === undefined) throw new Flaw("session-count", "it is of another session", sequence);
    if (number > count + 1) throw this.#missing(session, "missing or out of place", number, sequence);
    if (number !== count + 1 || number > receipts || sequence <= this.#lastSequence) {
      throw new Flaw("session-count", "it is repeated or out of place", sequence);
    }
    const { key } = this.#keys.reduce((inForce, next) => (next.after < sequence ? next : inForce));
    (this.#options.onClaim ?? checkClaim)({
      sequence,
      text: signedText(parsed.whole),
      signature: parsed.signature,
      key,
    });
    this.#tally.addRuntime(runtime, sequence);
    if (runtime.details_hash !== undefined && !entry.details) this.#withoutDetails += 1;
    this.#read.set(session, { count: number, last: sequence });
    this.#count += 1;
    this.#firstSequence ||= sequence;
    this.#lastSequence = sequence;
    return entry;
  }

  finish(): void {
    const { statement, checkpoint } = this.#head;
    if (this.#count === 0) throw new Flaw("session-count", "All of the session's receipts were left out.");
    for (const [session, receipts] of statement.counts) {
      if (this.#read.get(session)?.count !== receipts)
        throw this.#missing(session, "left out at the end", receipts + 1, checkpoint.size + 1);
    }
    this.#checkWitnesses();
  }

  result(flaw?: Flaw): Verification {
    const confirmed = this.#options.key !== undefined;
    const { size } = this.#head.checkpoint;
    const [session = "", ...others] = this.#head.statement.counts.keys();
    const notChecked = [
      !confirmed && "Who signed: the signer is unconfirmed, since the key was taken from the bundle itself. Pin it.",
      `What the ${others.length > 0 ? "sessions" : "session"} did after the bundle was made, at receipt ${size} of its chain.`,
      this.#head.witnessed.length > 0 && !this.#witnessed && "Its witnesses' cosignatures: that takes a witness's key.",
      this.#withoutDetails > 0 && `Details: those of ${this.#withoutDetails} of its receipts were withheld or erased.`,
    ];
    const result: Verification = {
      valid: true,
      receipts: this.#count,
      gaps: this.#tally.gaps,
      recovered: this.#tally.recovered,
      erased: 0,
      uncleanStops: 0,
      part: others.length > 0 ? { sessions: [session, ...others] } : { session },
      signer: this.#signer?.report,
      witnessed: this.#witnessed,
      notes: (this.#witnessed ?? []).map((one) => describeWitnessed(one, this.#lastSequence)),
      notChecked: notChecked.filter((item) => item !== false),
    };
    return flaw ? withFlaw(result, flaw) : result;
  }

  /**
   * For the session's next receipt, where the one that follows the hole has this number in the session and this sequence.
   * Other sessions' receipts may lie between, and then the bundle can't tell the missing one's sequence.
   */
  #missing(session: string, how: string, nextNumber: number, nextSequence: number): Flaw {
    const [{ counts }, { count = 0, last = 0 } = {}] = [this.#head.statement, this.#read.get(session)];
    const number = `number ${count + 1} of ${counts.size > 1 ? `session ${session}` : "the session"}'s ${counts.get(session)}`;
    const [earliest, latest] = [last + 1, nextSequence - (nextNumber - count - 1)];
    if (earliest === latest) return new Flaw("session-count", `it is ${how} (${number})`, earliest);
    const place = `In the chain it is one of receipts ${earliest} to ${latest}.`;
    return new Flaw("session-count", `A receipt is ${how}: ${number}. ${place}`);
  }

  /** Follows the key's history from the signer that a receipt names. Its last key must have signed the head. */
  #checkHead({ issuerId }: ParsedReceipt): void {
    const { checkpoint, statement, rotations } = this.#head;
    let key = keyFromDid(issuerId);
    if (!key) throw new Flaw("malformed", "The bundle's receipts do not spell out their signer.");
    this.#checkSigner(key);
    this.#keys.push({ after: 0, key });
    for (const rotation of rotations) {
      const { parsed, entry } = this.#checkInclusion(rotation);
      const { sequence } = entry;
      checkClaim({ sequence, text: signedText(parsed.whole), signature: parsed.signature, key });
      key = keyAfterRotation(parsed.subject.keyRotation ?? null, key, sequence);
      this.#keys.push({ after: sequence, key });
    }
    if (!isCheckpointSignedBy(checkpoint, key)) {
      throw new Flaw("checkpoint", "The chain's key did not sign the checkpoint, or a key rotation was left out.");
    }
    if (!isSignedBy(statement.note, checkpoint.origin, key) || statement.root !== checkpoint.root) {
      throw new Flaw("session-count", "The statement was edited, or belongs to another checkpoint.");
    }
    this.#checkSavedCheckpoints();
  }

  #checkSigner(firstKey: Uint8Array): void {
    const signer = (this.#signer = new ChainSigner(firstKey, this.#options.key));
    for (const item of this.#head.vouches) {
      const { parsed, entry } = this.#checkInclusion(item);
      if (!isObject(parsed.issuer.runtime) || !signer.addRuntime(parsed.issuer.runtime)) {
        throw new Flaw("malformed", "it stands among the vouches, and is none", entry.sequence);
      }
    }
    if (signer.isStranger) {
      const problem = "which is not the pinned key, nor one that the pinned key vouches for";
      throw new Flaw("signature", `The bundle's signer is ${signer.id}, ${problem}.`);
    }
  }

  /** Checks that a receipt stands in the checkpoint's tree byte for byte, and that its details are its own. */
  #checkInclusion({ receipt, inclusion, ...layers }: ProvedReceipt): { parsed: ParsedReceipt; entry: EntryText } {
    const { size, root } = this.#head.checkpoint;
    const sequence = claimedSequence(receipt);
    if (sequence === undefined) throw new Flaw("malformed", "The bundle holds a receipt that has no sequence.");
    const entry = entryText(sequence, receipt, layers);
    if (rootByProof(leafHash(entry.body), sequence - 1, size, inclusion) !== root) {
      throw new Flaw("checkpoint", "the checkpoint does not cover it: it or its proof was edited or added", sequence);
    }
    checkLayers(entry.body, entry, sequence);
    return { parsed: parseReceipt(receipt, sequence), entry };
  }

  #checkWitnesses(): void {
    const { checkpoint: own, witnessed } = this.#head;
    if (
      !witnessed.every(
        ({ checkpoint, consistency }) => checkpoint.origin === own.origin && isConsistent(checkpoint, own, consistency),
      )
    ) {
      throw new Flaw(
        "witness",
        "The bundle's chain is not the one that its witnesses cosigned: it was rolled back or rewritten.",
      );
    }
    const [{ witnesses }, cosigned] = [this.#options, witnessed.map(({ checkpoint }) => checkpoint)];
    this.#witnessed =
      witnesses && witnessedIn([own, ...cosigned], witnesses, this.#tally.conflicts, this.#firstSequence);
  }

  #checkSavedCheckpoints(): void {
    const { origin, size, root } = this.#head.checkpoint;
    for (const { name, checkpoint } of this.#options.checkpoints ?? []) {
      if (checkpoint.origin === origin && checkpoint.size !== size) {
        const sizes = `covers ${size} receipts and ${name} covers ${checkpoint.size}`;
        throw new Flaw("unreadable", `The bundle's checkpoint ${sizes}. Only an export can tie the two together.`);
      }
      if (checkpoint.root !== root) throw new Flaw("checkpoint", `The bundle is not of the chain that ${name} covers.`);
    }
  }
}
