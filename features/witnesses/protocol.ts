// One request of C2SP `tlog-witness`.

import { decode, encode } from "../../receipt/primitives.ts";
import { parseNote } from "../../receipt/signed-note.ts";
import { MAX_NOTE_LENGTH } from "../../receipt/statement.ts";
import type { WitnessRefusal } from "../../receipt/types.ts";
import { cosignedAt, type WitnessKey } from "../../receipt/witnesses.ts";

export type WitnessAnswer =
  | { kind: "cosigned"; text: string }
  /** The witness has last seen this many receipts, and wants a proof from there. */
  | { kind: "retry"; size: number }
  | { kind: "refused"; cause: WitnessRefusal["cause"] };

export interface Submission {
  oldSize: number;
  /** In hex. */
  proof: string[];
  checkpoint: string;
}

async function startOf(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    if ((bytes += chunk.length) > MAX_NOTE_LENGTH) break;
  }
  return Buffer.concat(chunks).toString();
}

/** Of the lines that came back, those of other keys are left out. */
function cosigned(checkpoint: string, lines: string, key: WitnessKey): WitnessAnswer {
  const text = lines
    .split("\n")
    .map((line) => `${checkpoint}${line}\n`)
    .find((candidate) => {
      const note = parseNote(candidate);
      return note && cosignedAt(note, key);
    });
  return text === undefined ? { kind: "refused", cause: "bad-cosignature" } : { kind: "cosigned", text };
}

/** Rejects where the witness can't be reached, or gives no answer that the protocol knows. */
export async function addCheckpoint(
  url: string,
  key: WitnessKey,
  { oldSize, proof, checkpoint }: Submission,
  signal: AbortSignal,
): Promise<WitnessAnswer> {
  const hashes = proof.map((hash) => `${encode(decode(hash, "hex"), "base64")}\n`).join("");
  const body = `old ${oldSize}\n${hashes}\n${checkpoint}`;
  const response = await fetch(`${url.replace(/\/+$/, "")}/add-checkpoint`, {
    method: "POST",
    body,
    signal,
    redirect: "error",
  });
  const [{ status }, text] = [response, await startOf(response)];
  if (status === 200) return cosigned(checkpoint, text, key);
  if (status === 403 || status === 404) return { kind: "refused", cause: "unknown-key" };
  const size = /^\d{1,15}\s*$/.test(text) ? Number(text) : oldSize;
  if (status === 409 && size !== oldSize) return { kind: "retry", size };
  // Version 1.0.0 answers 409 where later ones answer 422.
  if (status === 409 || status === 422) return { kind: "refused", cause: "conflict" };
  throw new Error(`It answered ${status}.`);
}
