// Verifies a file, whichever form it has. The command and the site's page both run this.
import { parseBundleHead } from "./bundle.ts";
import { BundleVerifier } from "./bundle-verifier.ts";
import { claimedSequence, type EntryText, entryIn } from "./entry.ts";
import { type Evidence, evidenceIn, flawOfReading } from "./evidence-forms.ts";
import type { Flaw } from "./flaw.ts";
import type { Json } from "./json.ts";
import { JsonError, JsonReader } from "./json-reader.ts";
import { LoneReceiptVerifier } from "./lone-receipt.ts";
import { type Claim, type Verification, Verifier, type VerifierOptions } from "./verifier.ts";

const ENTRIES_PER_BATCH = 256;

/** Checks signatures in the way that is quickest on its platform, which may be some time after `add`. */
export interface SignatureChecker {
  add: (claim: Claim) => void;
  /** Waits until there is room for more. Throws a `Flaw` if a bad signature is known. */
  keepUp(): Promise<void>;
  /** Runs a verification to its end, and gives its first flaw: the one that it throws, or an earlier bad signature. */
  firstFlawOf(verification: () => Promise<void>): Promise<Flaw | undefined>;
}

export interface EvidenceOptions extends Pick<VerifierOptions, "key" | "checkpoints" | "witnesses"> {
  onProgress?: (done: number) => void;
  /**
   * Is given the file's entries in order, in the very text that was checked, and is awaited. The file is read only once,
   * so they come before the verdict: put them aside, and use them only if the verification turns out valid.
   */
  onEntries?: (entries: EntryText[]) => Promise<void> | void;
}

/** `addItem` and `finish` throw a `Flaw`; hand that to `result`. */
export interface ItemVerifier {
  addItem(item: Json): EntryText;
  finish(): void;
  result(flaw?: Flaw): Verification;
}

function verifierOf(evidence: Evidence, options: VerifierOptions): ItemVerifier {
  if (evidence.form === "bundle") return new BundleVerifier(parseBundleHead(evidence.head), options);
  const sequence = evidence.form === "receipt" ? (claimedSequence(entryIn(evidence.item).receipt) ?? 1) : 1;
  // A checkpoint speaks of a chain from its start.
  const isChain = sequence === 1 || (options.checkpoints ?? []).length > 0 || options.witnesses !== undefined;
  return isChain ? new Verifier(options) : new LoneReceiptVerifier(sequence, options.key);
}

/** Memory does not grow with the file, unless it is a bundle whose `receipts` were moved from its end. */
export async function verifyEvidence(
  chunks: AsyncIterable<Uint8Array>,
  signatures: SignatureChecker,
  { key, checkpoints, witnesses, onProgress, onEntries }: EvidenceOptions = {},
): Promise<Verification> {
  const reader = new JsonReader(chunks);
  const options = { key, checkpoints, witnesses, full: true, isFile: true, onClaim: signatures.add };
  let verifier: ItemVerifier = new Verifier(options);
  let done = 0;

  async function handOver(entries: EntryText[]): Promise<void> {
    await signatures.keepUp();
    await onEntries?.(entries);
    onProgress?.(done);
  }

  async function read(): Promise<void> {
    const evidence = await evidenceIn(reader);
    verifier = verifierOf(evidence, options);
    const batch: EntryText[] = [];
    for await (const item of evidence.form === "receipt" ? [evidence.item] : evidence.items) {
      batch.push(verifier.addItem(item));
      if (++done % ENTRIES_PER_BATCH === 0) await handOver(batch.splice(0));
    }
    verifier.finish();
    await handOver(batch);
  }

  const flaw = await signatures.firstFlawOf(async () => {
    try {
      await read();
    } catch (error) {
      throw error instanceof JsonError ? flawOfReading(error, reader, done + 1) : error;
    } finally {
      await reader.close();
    }
  });
  return verifier.result(flaw);
}
