import { parentPort } from "node:worker_threads";
import { verifySignature } from "../../receipt/primitives.ts";

/** Flat, since that crosses to a worker far faster than a list of objects. */
export interface SignatureJob {
  sequences: number[];
  texts: string[];
  /** For each text, 64 bytes of signature and 32 of key. */
  proofs: Uint8Array;
}

function firstBad({ sequences, texts, proofs }: SignatureJob): number | undefined {
  const bad = texts.findIndex((text, index) => {
    const proof = proofs.subarray(index * 96, (index + 1) * 96);
    return !verifySignature(proof.subarray(0, 64), text, proof.subarray(64));
  });
  return sequences[bad];
}

parentPort?.on("message", (job: SignatureJob) => parentPort?.postMessage(firstBad(job)));
