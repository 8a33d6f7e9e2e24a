import { type Checkpoint, isCheckpointSignedBy } from "./checkpoint.ts";
import { type EntryText, entryIn, entryText } from "./entry.ts";
import { Flaw, type FlawCode } from "./flaw.ts";
import { ISSUER_NAME } from "./issue.ts";
import { isObject, type Json, type JsonObject } from "./json.ts";
import { checkLayers, type Layer, type LayerTexts, missingLayers } from "./layers.ts";
import { Links } from "./links.ts";
import { BLOCK_LEAVES, leafHash, MerkleTree } from "./merkle.ts";
import { type ParsedReceipt, parseJson, parseReceipt, withoutProof } from "./parse.ts";
import { verifySignature } from "./primitives.ts";
import { keyFromDid } from "./public-key.ts";
import { keyAfterRotation } from "./rotation.ts";
import { ChainSigner, type SignerReport } from "./signer.ts";
import { Tally } from "./tally.ts";
import { describeWitnessed, type Witnessed, type WitnessKey, witnessedIn } from "./witnesses.ts";

/** That `key` signed `text`, which is receipt `sequence` without its proof. */
export interface Claim {
  sequence: number;
  text: string;
  signature: Uint8Array;
  key: Uint8Array;
}

/** A checkpoint that the chain must contain, and what to call it in a message. */
export interface NamedCheckpoint {
  name: string;
  checkpoint: Checkpoint;
}

export interface VerifierOptions {
  /** The chain's first key, or a team's that vouches for it. Without it the signer is unconfirmed. */
  key?: Uint8Array;
  /** Check every signature and link. Otherwise a checkpoint of the whole chain has to vouch for the bytes. */
  full: boolean;
  /** A job's chain must have its end. Only a store's may still be growing. */
  isFile?: boolean;
  checkpoints?: NamedCheckpoint[];
  /** Each must have cosigned one of the checkpoints, or one that a bundle carries. */
  witnesses?: WitnessKey[];
  /** Takes over the signature checks, so that they can run in parallel. Default: `checkClaim`. */
  onClaim?: (claim: Claim) => void;
}

export interface Verification {
  valid: boolean;
  /** Up to the flaw, if there is one. */
  receipts: number;
  gaps: number;
  recovered: number;
  /** Receipts whose details were forgotten. */
  erased: number;
  uncleanStops: number;
  /** What was verified, where it is not a chain from its start: a bundle's sessions, or one receipt. */
  part?: { session: string } | { sessions: string[] } | { sequence: number };
  signer?: SignerReport;
  /** What the `job-end` receipt says, where the chain ends with one. */
  job?: JsonObject;
  witnessed?: Witnessed[];
  flaw?: { code: FlawCode; sequence?: number; message: string };
  notes: string[];
  notChecked: string[];
}

export function withFlaw(result: Verification, { code, sequence, message }: Flaw): Verification {
  const receipts = sequence === undefined ? result.receipts : Math.min(result.receipts, sequence - 1);
  return { ...result, valid: false, receipts, flaw: { code, sequence, message }, notChecked: [] };
}

export function badSignature(sequence: number): Flaw {
  return new Flaw("signature", "its signature does not match: it was edited, or signed by another key", sequence);
}

export function checkClaim({ sequence, text, signature, key }: Claim): void {
  if (!verifySignature(signature, text, key)) throw badSignature(sequence);
}

/** The end of `"channel":"`, from a letter that is rare enough for a quick search. */
const CHANNEL = 'hannel":"';

/** Whether a receipt says something about the chain itself. Of the others, a check by hashes needs only the bytes. */
function concernsTheChain(body: string): boolean {
  const channel = body.indexOf(CHANNEL) + CHANNEL.length;
  return body.startsWith("daemon", channel) || (body.startsWith("transcript", channel) && body.includes('recovers":['));
}

/** What a check by hashes needs of a receipt besides its hash. `body` is there if it concerns the chain. */
export interface Remark {
  sequence: number;
  body?: string;
  missing: Layer[];
}

/** Most receipts have none. Throws a `Flaw` if a layer was edited. */
export function remarkOn(body: string, layers: LayerTexts, sequence: number): Remark | undefined {
  checkLayers(body, layers, sequence);
  const missing = missingLayers(body, layers);
  if (concernsTheChain(body)) return { sequence, body, missing };
  return missing.length > 0 ? { sequence, missing } : undefined;
}

/** Takes a chain one receipt at a time, from its first. `add` and `finish` throw a `Flaw`; hand that to `result`. */
export class Verifier {
  readonly tally = new Tally();
  readonly #options: VerifierOptions;
  readonly #tree = new MerkleTree();
  readonly #links = new Links();
  /** Those not reached yet, largest first. */
  #ahead: NamedCheckpoint[] = [];
  #coveredSize = 0;
  #signer: ChainSigner | undefined;
  #isJob = false;
  #jobEnd: { sequence: number; job: JsonObject } | undefined;
  #key: Uint8Array | undefined;
  #chainId: Json | undefined;
  #detailsWithheld = false;
  #witnessed: Witnessed[] | undefined;

  constructor(options: VerifierOptions) {
    this.#options = options;
    for (const named of options.checkpoints ?? []) this.expect(named);
  }

  get size(): number {
    return this.#tree.size;
  }

  /** Adds a checkpoint that lies ahead. */
  expect(named: NamedCheckpoint): void {
    const at = this.#ahead.findIndex((other) => other.checkpoint.size < named.checkpoint.size);
    this.#ahead.splice(at < 0 ? this.#ahead.length : at, 0, named);
  }

  /**
   * `body` is canonical text.
   * `value` is the parsed body, if the caller has it. Returns the root of the block that this receipt completes.
   */
  add(body: string, layers: LayerTexts, value?: Json): string | undefined {
    const sequence = this.size + 1;
    if (this.#options.full || sequence === 1 || concernsTheChain(body)) {
      this.#read(parseReceipt(value ?? parseJson(body, sequence), sequence), body, sequence);
    }
    if (layers.details === undefined) this.#detailsWithheld = true;
    this.tally.addLayers(body, layers, sequence);

    const block = this.#tree.append(leafHash(body));
    for (let next = this.#ahead.at(-1); next && next.checkpoint.size <= sequence; next = this.#ahead.at(-1)) {
      this.#checkCheckpoint(next);
      this.#ahead.pop();
    }
    return block;
  }

  /** `add`, for an item of a file. */
  addItem(item: Json): EntryText {
    const { receipt, ...layers } = entryIn(item);
    const entry = entryText(this.size + 1, receipt, layers);
    this.add(entry.body, entry, receipt);
    return entry;
  }

  /** Takes a whole block in which no checkpoint ends. A later checkpoint vouches for its root. */
  addBlock(root: string, remarks: Remark[] = []): void {
    for (const { sequence, body, missing } of remarks) {
      if (body !== undefined) this.#read(parseReceipt(parseJson(body, sequence), sequence), body, sequence);
      this.tally.addMissing(missing, sequence);
    }
    this.#tree.append(root, BLOCK_LEAVES);
    this.#links.skip();
  }

  finish(): void {
    const ahead = this.#ahead.at(-1);
    if (ahead) {
      this.#checkOrigin(ahead);
      const found = this.size === 0 ? "the chain is empty" : `the chain ends at ${this.size}`;
      const message = `it is missing: ${ahead.name} covers ${ahead.checkpoint.size} receipts, but ${found}`;
      throw new Flaw("checkpoint", message, this.size + 1);
    }
    if (this.size === 0) throw new Flaw("empty", "The chain is empty: there is nothing to verify.");
    if (this.#isJob && this.#options.isFile && !this.#endedJob) {
      throw new Flaw("job-end", "it is missing: a job's chain ends with `job-end`, and this one is cut", this.size + 1);
    }
    if (this.#signer?.isStranger) {
      const problem = `it was signed by another key, ${this.#signer.id}, for which the pinned key does not vouch`;
      throw new Flaw("signature", problem, 1);
    }
    if (!this.#options.full && this.#coveredSize < this.size) {
      throw new Flaw("checkpoint", "no checkpoint covers it", this.#coveredSize + 1);
    }
    const { unexplained } = this.tally;
    if (unexplained) throw unexplained;
    const { checkpoints = [], witnesses } = this.#options;
    this.#witnessed =
      witnesses &&
      witnessedIn(
        checkpoints.map(({ checkpoint }) => checkpoint),
        witnesses,
        this.tally.conflicts,
      );
  }

  result(flaw?: Flaw): Verification {
    const { gaps, recovered, erased, uncleanStops } = this.tally;
    const confirmed = this.#options.key !== undefined;
    const job = this.#endedJob;
    const notChecked = [
      !confirmed && "Who signed: the signer is unconfirmed, since the key was taken from the chain itself. Pin it.",
      this.#coveredSize < this.size &&
        !job &&
        "Whether receipts were cut from the end: no checkpoint covers the last one.",
      job?.unreconciled === true && "Whether hooks missed calls: the job ended before its transcripts were read.",
      !this.#options.full && "Each receipt's own signature and link: the signed checkpoint vouches for their bytes.",
      this.#detailsWithheld && "Details: none were given.",
    ];
    const result: Verification = {
      valid: true,
      receipts: this.size,
      gaps,
      recovered,
      erased,
      uncleanStops,
      signer: this.#signer?.report,
      job,
      witnessed: this.#witnessed,
      notes: [...this.#links.notes, ...(this.#witnessed ?? []).map((one) => describeWitnessed(one, this.size))],
      notChecked: notChecked.filter((item) => item !== false),
    };
    return flaw ? withFlaw(result, flaw) : result;
  }

  get #endedJob(): JsonObject | undefined {
    return this.#jobEnd?.sequence === this.size ? this.#jobEnd.job : undefined;
  }

  #read(receipt: ParsedReceipt, body: string, sequence: number): void {
    const key = this.#key ?? this.#begin(receipt);
    const rotation = receipt.subject.keyRotation;
    if (this.#options.full || rotation !== undefined) {
      const text = withoutProof(body, receipt);
      (this.#options.onClaim ?? checkClaim)({ sequence, text, signature: receipt.signature, key });
      if (this.#options.full) this.#links.check(receipt, text, sequence);
    }
    this.#key = rotation === undefined ? key : keyAfterRotation(rotation, key, sequence);
    if (isObject(receipt.issuer.runtime)) this.#addRuntime(receipt.issuer.runtime, sequence);
  }

  #addRuntime(runtime: JsonObject, sequence: number): void {
    this.tally.addRuntime(runtime, sequence);
    if (runtime.channel !== "daemon") return;
    // The vouch counts too: whoever has a job's key could leave `job-start` out.
    if (this.#signer?.addRuntime(runtime)?.job || runtime.event === "job-start") this.#isJob = true;
    if (runtime.event === "job-end" && isObject(runtime.job)) this.#jobEnd = { sequence, job: runtime.job };
  }

  /** One of our own chains is checked under the key that it names, since a later receipt may vouch for that. */
  #begin({ issuer, issuerId, proof, chain }: ParsedReceipt): Uint8Array {
    const method = typeof proof.verificationMethod === "string" ? proof.verificationMethod : "";
    this.#chainId = chain.chain_id;
    const [pinned, named] = [this.#options.key, keyFromDid(issuerId) ?? keyFromDid(method)];
    const key = issuer.name === ISSUER_NAME ? (named ?? pinned) : (pinned ?? named);
    if (!key) throw new Flaw("signer", "The chain does not spell out its key. Give the signer's PEM key.");
    this.#signer = new ChainSigner(key, pinned);
    return key;
  }

  #checkOrigin({ name, checkpoint }: NamedCheckpoint): void {
    if (this.size > 0 && checkpoint.origin !== this.#chainId) {
      throw new Flaw("checkpoint", `This is not the chain that ${name} belongs to.`);
    }
  }

  #checkCheckpoint(named: NamedCheckpoint): void {
    const { name, checkpoint } = named;
    this.#checkOrigin(named);
    if (checkpoint.size !== this.size || checkpoint.root !== this.#tree.root()) {
      const message = `The first ${checkpoint.size} receipts are not those that ${name} covers: the chain was rolled back or rewritten.`;
      throw new Flaw("checkpoint", message);
    }
    if (!this.#key || !isCheckpointSignedBy(checkpoint, this.#key)) {
      throw new Flaw("checkpoint", `The chain's key did not sign ${name}.`);
    }
    this.#coveredSize = this.size;
  }
}
