// Verifies off the page's thread, so that the page stays alive over a large file.
import { EvidenceVerifier } from "../../../receipt/evidence.ts";
import { Flaw } from "../../../receipt/flaw.ts";
import type { Verification } from "../../../receipt/verifier.ts";
import { Signatures } from "./signatures.ts";

export interface Job {
  file: File;
  key: Uint8Array | undefined;
}

export type News = { done: number } | { result: Verification } | { failure: string };

const tell = (news: News): void => postMessage(news);

async function* chunksOf(file: File): AsyncGenerator<Uint8Array> {
  const reader = file.stream().getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}

async function verify({ file, key }: Job): Promise<Verification> {
  const signatures = new Signatures();
  const verifier = new EvidenceVerifier({
    key,
    onClaim: signatures.add,
    async onProgress(done) {
      await signatures.check();
      tell({ done });
    },
  });
  try {
    // A bad signature that still waits lies before any flaw that was found, and so takes its place.
    await verifier.run(chunksOf(file)).finally(() => signatures.check());
    return verifier.result();
  } catch (error) {
    if (error instanceof Flaw) return verifier.result(error);
    throw error;
  }
}

addEventListener("message", ({ data }: MessageEvent<Job>) => {
  verify(data).then(
    (result) => tell({ result }),
    (error: unknown) => tell({ failure: `The file could not be read: ${String(error)}` }),
  );
});
