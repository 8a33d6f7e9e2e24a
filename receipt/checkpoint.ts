// The C2SP `tlog-checkpoint` format. The origin, which also names the key, is the chain's id.
import type { MerkleTree } from "./merkle.ts";
import { decode, encode } from "./primitives.ts";
import type { Signer } from "./public-key.ts";
import { isSignedBy, parseNote, type SignedNote, signNote } from "./signed-note.ts";

export interface Checkpoint {
  origin: string;
  size: number;
  /** Hex. */
  root: string;
  note: SignedNote;
}

export function signCheckpoint(origin: string, tree: MerkleTree, signer: Signer): string {
  return signNote(`${origin}\n${tree.size}\n${encode(decode(tree.root(), "hex"), "base64")}\n`, origin, signer);
}

export function parseCheckpoint(saved: string): Checkpoint | undefined {
  const note = parseNote(saved);
  const [, origin, size, root] = /^(\S+)\n(0|[1-9]\d{0,14})\n([A-Za-z0-9+/]{43}=)\n/.exec(note?.text ?? "") ?? [];
  if (!note || origin === undefined || root === undefined) return undefined;
  return { origin, size: Number(size), root: encode(decode(root, "base64"), "hex"), note };
}

export function isCheckpointSignedBy(checkpoint: Checkpoint, publicKey: Uint8Array): boolean {
  return isSignedBy(checkpoint.note, checkpoint.origin, publicKey);
}
