import { availableParallelism } from "node:os";
import { builtFile } from "../../common/package.ts";
import { WorkerPool } from "../../common/worker-pool.ts";
import { Flaw } from "../../receipt/flaw.ts";
import { badSignature, type Claim, checkClaim } from "../../receipt/verifier.ts";
import type { SignatureJob } from "./signature-worker.ts";

/** A chain this short is checked before a worker could start. */
const CHECKED_IN_PLACE = 512;
const CLAIMS_PER_JOB = 256;
const JOBS_PER_WORKER = 4;
/** One reading thread can't keep more than this busy. */
const MOST_WORKERS = 3;

/** Checks signatures on the other cores while the caller reads on. */
export class SignaturePool {
  readonly #size = Math.min(availableParallelism(), MOST_WORKERS);
  readonly #workers = new WorkerPool<SignatureJob, number | undefined>({
    script: builtFile("store/audit/signature-worker.js"),
    size: this.#size,
    idleMs: 60_000,
  });
  /** Oldest first. */
  readonly #jobs: Promise<void>[] = [];
  #claims: Claim[] = [];
  #seen = 0;
  #firstBad = Number.POSITIVE_INFINITY;

  readonly add = (claim: Claim): void => {
    if (++this.#seen <= CHECKED_IN_PLACE) checkClaim(claim);
    else if (this.#claims.push(claim) === CLAIMS_PER_JOB) this.#dispatch();
  };

  /** Waits until the workers have room. Throws a `Flaw` as soon as a bad signature is known. */
  async keepUp(): Promise<void> {
    await this.#untilAtMost(this.#size * JOBS_PER_WORKER);
    if (Number.isFinite(this.#firstBad)) throw badSignature(this.#firstBad);
  }

  /** Runs a verification to its end, and gives its first flaw: the one that it throws, or an earlier bad signature. */
  async firstFlawOf(verification: () => Promise<void>): Promise<Flaw | undefined> {
    try {
      const flaw = await verification().catch((error: unknown) => {
        if (error instanceof Flaw) return error;
        throw error;
      });
      if (this.#claims.length > 0) this.#dispatch();
      await this.#untilAtMost(0);
      if (this.#firstBad < (flaw?.sequence ?? Number.POSITIVE_INFINITY)) return badSignature(this.#firstBad);
      return flaw ?? undefined;
    } finally {
      this.#workers.close();
    }
  }

  async #untilAtMost(jobs: number): Promise<void> {
    while (this.#jobs.length > jobs) await this.#jobs.shift();
  }

  #dispatch(): void {
    const claims = this.#claims.splice(0);
    const proofs = new Uint8Array(claims.length * 96);
    for (const [index, { signature, key }] of claims.entries()) {
      proofs.set(signature, index * 96);
      proofs.set(key, index * 96 + 64);
    }
    const job = { sequences: claims.map((claim) => claim.sequence), texts: claims.map((claim) => claim.text), proofs };
    const checked = this.#workers.run(job, [proofs.buffer]).then((bad) => {
      this.#firstBad = Math.min(this.#firstBad, bad ?? this.#firstBad);
    });
    // It is awaited in its turn.
    checked.catch(() => {});
    this.#jobs.push(checked);
  }
}
