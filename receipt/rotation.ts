import { digestOf } from "./digest.ts";
import { Flaw } from "./flaw.ts";
import { isObject, type Json } from "./json.ts";
import { fromMultibase, toMultibase } from "./multibase.ts";
import type { KeyRotation } from "./types.ts";

export function rotationBetween(oldKey: Uint8Array, newKey: Uint8Array): KeyRotation {
  return {
    event_type: "key_rotated",
    new_algorithm: "ed25519",
    new_key_fingerprint: digestOf(newKey),
    new_public_key: toMultibase(newKey),
    old_algorithm: "ed25519",
    old_key_fingerprint: digestOf(oldKey),
    signed_with: "old",
  };
}

/** The key that a `keyRotation` hands over to. The caller checks that `oldKey` signed its receipt. */
export function keyAfterRotation(rotation: Json, oldKey: Uint8Array, sequence: number): Uint8Array {
  const newKey = isObject(rotation) ? fromMultibase(rotation.new_public_key, 32) : undefined;
  if (!isObject(rotation) || !newKey) throw new Flaw("rotation", "its key rotation names no Ed25519 key", sequence);
  for (const [field, expected] of Object.entries(rotationBetween(oldKey, newKey))) {
    if (rotation[field] !== expected) throw new Flaw("rotation", `its key rotation has a wrong ${field}`, sequence);
  }
  return newKey;
}
