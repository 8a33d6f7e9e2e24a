// C2SP `tlog-cosignature`: a witness's word that it had seen a checkpoint, and none that contradicts it, by a time.

import type { Checkpoint } from "./checkpoint.ts";
import { Flaw } from "./flaw.ts";
import { decode, verifySignature } from "./primitives.ts";
import { ED25519_KEY, keyId, type SignedNote } from "./signed-note.ts";

export interface WitnessKey {
  name: string;
  /** Hex, as in a signature line. */
  id: string;
  publicKey: Uint8Array;
}

/** The first `size` receipts can't have been changed after `time`, unless this witness is in on it. */
export interface Witnessed {
  witness: string;
  size: number;
  /** ISO 8601. */
  time: string;
}

/** The event by which the daemon says that a witness would not cosign. */
export const WITNESS_REFUSAL = "witness-refusal";

const COSIGNATURE_KEY = 4;
const TIME_DIGITS = 16;
/** In the year 5138. A later time could not be written as a date. */
const LATEST_SECONDS = 1e11;

/** From `NAME+ID+KEY`. Some witnesses publish their key as a plain Ed25519 one, which has another id. */
export function parseWitnessKey(text: string): WitnessKey | undefined {
  const [, name = "", id = "", base64 = ""] = /^([^\s+]+)\+([0-9a-f]{8})\+(\S+)$/i.exec(text.trim()) ?? [];
  const bytes = decode(base64, "base64");
  const [type = 0, publicKey] = [bytes[0], bytes.slice(1)];
  const isKey = publicKey.length === 32 && (type === COSIGNATURE_KEY || type === ED25519_KEY);
  if (!isKey || keyId(name, publicKey, type) !== id.toLowerCase()) return undefined;
  return { name, id: keyId(name, publicKey, COSIGNATURE_KEY), publicKey };
}

/** When this witness cosigned the note, if it did. */
export function cosignedAt(note: SignedNote, { name, id, publicKey }: WitnessKey): string | undefined {
  for (const { hex } of note.signatures.filter((line) => line.name === name && line.hex.startsWith(id))) {
    const seconds = Number.parseInt(hex.slice(id.length, id.length + TIME_DIGITS), 16);
    const signature = decode(hex.slice(id.length + TIME_DIGITS), "hex");
    if (
      seconds < LATEST_SECONDS &&
      verifySignature(signature, `cosignature/v1\ntime ${seconds}\n${note.text}`, publicKey)
    ) {
      return new Date(seconds * 1000).toISOString();
    }
  }
  return undefined;
}

/**
 * What each witness vouches for, of evidence that is known to extend `checkpoints`. `conflicts` has the latest receipt
 * that tells of each witness's having seen another history. Throws a `Flaw` if one vouches for nothing from `first` on.
 */
export function witnessedIn(
  checkpoints: Checkpoint[],
  witnesses: WitnessKey[],
  conflicts: ReadonlyMap<string, number>,
  first = 1,
): Witnessed[] {
  const largestFirst = checkpoints.filter(({ size }) => size >= first).sort((one, other) => other.size - one.size);
  return witnesses.map((key) => {
    const [found] = largestFirst.flatMap(({ note, size }): Witnessed[] => {
      const time = cosignedAt(note, key);
      return time === undefined ? [] : [{ witness: key.name, size, time }];
    });
    if (!found) throw new Flaw("witness", `The witness ${key.name} has cosigned none of these receipts.`);
    if ((conflicts.get(key.name) ?? 0) <= found.size) return found;
    const finding = `the witness ${key.name} has seen another history after receipt ${found.size}`;
    throw new Flaw("witness", `The chain was rolled back or rewritten: ${finding}.`);
  });
}

/** `last` is the sequence of the last receipt that was verified. */
export function describeWitnessed({ witness, size, time }: Witnessed, last: number): string {
  const rest = size < last ? " The later ones rest on the signer's key alone." : "";
  return `The witness ${witness} fixed the history up to receipt ${size}, by ${time.replace(".000", "")}.${rest}`;
}
