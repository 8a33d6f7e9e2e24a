// All that `receipt/` needs of its platform. A browser build puts a module with the same exports in its place.
import { hash } from "node:crypto";
import { createRequire } from "node:module";

export type Encoding = "hex" | "base64" | "base64url";

const pair = Buffer.alloc(65, 1);
let sodium: typeof import("sodium-native") | undefined;

/** Digests are lowercase hex, which Node returns faster than it allocates a buffer. */
export function sha256(data: string | Uint8Array): string {
  return hash("sha256", data, "hex");
}

/** The RFC 6962 hash of an inner node: SHA-256 of the byte 1 and both children. */
export function sha256Pair(left: string, right: string): string {
  pair.write(left, 1, 32, "hex");
  pair.write(right, 33, 32, "hex");
  return sha256(pair);
}

export function encode(bytes: Uint8Array, encoding: Encoding): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString(encoding);
}

/** Lenient: what is not of the encoding is skipped. Compare with `encode` where the spelling matters. */
export function decode(text: string, encoding: Encoding): Uint8Array {
  return Buffer.from(text, encoding);
}

/** Ed25519 over the UTF-8 of `message`. The library loads on first use, since most commands never need it. */
export function verifySignature(signature: Uint8Array, message: string, publicKey: Uint8Array): boolean {
  const loaded: typeof import("sodium-native") = sodium ?? createRequire(import.meta.url)("sodium-native");
  sodium = loaded;
  if (signature.length !== 64 || publicKey.length !== 32) return false;
  return loaded.crypto_sign_verify_detached(Buffer.from(signature), Buffer.from(message), Buffer.from(publicKey));
}
