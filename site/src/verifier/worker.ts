// Verifies off the page's thread, so that the page stays alive over a large file.
import type { EntryText } from "../../../receipt/entry.ts";
import { verifyEvidence } from "../../../receipt/evidence.ts";
import type { Verification } from "../../../receipt/verifier.ts";
import type { WitnessKey } from "../../../receipt/witnesses.ts";
import { EvidenceReader, type Shown, type Wanted } from "./reader.ts";
import { Signatures } from "./signatures.ts";

export interface Job {
  file: File;
  key: Uint8Array | undefined;
  witnesses: WitnessKey[] | undefined;
}

export type WorkerMessage = { done: number } | { result: Verification } | { failure: string } | { shown: Shown };

/** After a verdict that is valid, the page may ask what the file says. */
const reader = new EvidenceReader();

const send = (message: WorkerMessage): void => postMessage(message);

async function* chunksOf(file: File): AsyncGenerator<Uint8Array> {
  const reader = file.stream().getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}

async function verify({ file, key, witnesses }: Job): Promise<WorkerMessage> {
  const onProgress = (done: number): void => send({ done });
  const onEntries = (entries: EntryText[]): void => reader.add(entries);
  try {
    return {
      result: await verifyEvidence(chunksOf(file), new Signatures(), { key, witnesses, onProgress, onEntries }),
    };
  } catch {
    return { failure: "The file could not be read. If it has changed or moved, choose it again." };
  }
}

addEventListener("message", ({ data }: MessageEvent<Job | Wanted>) => {
  if ("file" in data) void verify(data).then(send);
  else send({ shown: reader.show(data) });
});
