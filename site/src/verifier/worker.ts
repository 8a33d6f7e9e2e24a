// Verifies off the page's thread, so that the page stays alive over a large file.
import { verifyEvidence } from "../../../receipt/evidence.ts";
import type { Verification } from "../../../receipt/verifier.ts";
import type { WitnessKey } from "../../../receipt/witnesses.ts";
import { Signatures } from "./signatures.ts";

export interface Job {
  file: File;
  key: Uint8Array | undefined;
  witnesses: WitnessKey[] | undefined;
}

export type WorkerMessage = { done: number } | { result: Verification } | { failure: string };

const send = (message: WorkerMessage): void => postMessage(message);

async function* chunksOf(file: File): AsyncGenerator<Uint8Array> {
  const reader = file.stream().getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}

addEventListener("message", ({ data: { file, key, witnesses } }: MessageEvent<Job>) => {
  verifyEvidence(chunksOf(file), new Signatures(), { key, witnesses, onProgress: (done) => send({ done }) }).then(
    (result) => send({ result }),
    (error: unknown) => send({ failure: `The file could not be read: ${String(error)}` }),
  );
});
