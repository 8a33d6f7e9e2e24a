// Verifies a file, whichever form it has. The command and the site's page both run this.
import { isBundle, parseBundle } from "./bundle.ts";
import { BundleVerifier, claimedSequence } from "./bundle-verifier.ts";
import { evidenceIn } from "./documents.ts";
import { Flaw } from "./flaw.ts";
import { isObject, type Json, type JsonObject } from "./json.ts";
import { addEntry, addLine, entryIn, linesOf } from "./json-lines.ts";
import { verifyLoneReceipt } from "./lone-receipt.ts";
import { type Verification, Verifier, type VerifierOptions } from "./verifier.ts";

const RECEIPTS_PER_PAUSE = 256;

export interface EvidenceOptions extends Omit<VerifierOptions, "full"> {
  /** Awaited now and then, with the number of receipts read so far. May throw a `Flaw`. */
  onProgress: (done: number) => Promise<void> | void;
}

/** `run` throws a `Flaw`; hand that to `result`. */
export class EvidenceVerifier {
  readonly #options: EvidenceOptions;
  readonly #chain: Verifier;
  #judge: Pick<Verifier, "result">;

  constructor(options: EvidenceOptions) {
    this.#options = options;
    this.#judge = this.#chain = new Verifier({ ...options, full: true });
  }

  async run(chunks: AsyncIterable<Uint8Array>): Promise<void> {
    const evidence = await evidenceIn(chunks);
    if ("lines" in evidence) return this.#readLines(evidence.lines);
    const { document } = evidence;
    if (isBundle(document)) return this.#readBundle(document);
    if (Array.isArray(document)) return this.#readList(document);

    const { receipt } = entryIn(document);
    if (!isObject(receipt) || (receipt.proof === undefined && receipt.credentialSubject === undefined)) {
      throw new Flaw("unreadable", "This is JSON, but not a bundle, a receipt or a list of receipts.");
    }
    const sequence = claimedSequence(receipt) ?? 1;
    if (sequence === 1 || this.#options.anchors?.length) return this.#readList([document]);
    const result = verifyLoneReceipt(document, sequence, this.#options.key);
    this.#judge = { result: () => result };
  }

  result(flaw?: Flaw): Verification {
    return this.#judge.result(flaw);
  }

  async #readLines(chunks: AsyncIterable<Uint8Array>): Promise<void> {
    for await (const lines of linesOf(chunks)) {
      for (const line of lines) addLine(this.#chain, line);
      await this.#options.onProgress(this.#chain.size);
    }
    this.#chain.finish();
  }

  async #readList(entries: Json[]): Promise<void> {
    await this.#each(entries, (entry) => addEntry(this.#chain, entry));
    this.#chain.finish();
  }

  async #readBundle(document: JsonObject): Promise<void> {
    const bundle = parseBundle(document);
    const verifier = new BundleVerifier(bundle, this.#options);
    this.#judge = verifier;
    verifier.begin();
    await this.#each(bundle.receipts, (proved) => verifier.add(proved));
    verifier.finish();
  }

  async #each<Item>(items: Item[], add: (item: Item) => void): Promise<void> {
    for (const [index, item] of items.entries()) {
      add(item);
      if ((index + 1) % RECEIPTS_PER_PAUSE === 0) await this.#options.onProgress(index + 1);
    }
  }
}
