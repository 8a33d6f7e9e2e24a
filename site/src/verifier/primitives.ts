// The browser's twin of `receipt/primitives.ts`. Web Crypto is asynchronous, and absent from pages served without TLS.
import { ed25519 } from "@noble/curves/ed25519.js";
import { sha256 as hash } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import type { Encoding } from "../../../receipt/primitives.ts";

const utf8 = new TextEncoder();

export function sha256(data: string | Uint8Array): string {
  return bytesToHex(hash(typeof data === "string" ? utf8.encode(data) : data));
}

export function sha256Pair(left: string, right: string): string {
  return sha256(hexToBytes(`01${left}${right}`));
}

export function encode(bytes: Uint8Array, encoding: Encoding): string {
  if (encoding === "hex") return bytesToHex(bytes);
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return encoding === "base64" ? base64 : base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** As lenient as its twin: it never throws. */
export function decode(text: string, encoding: Encoding): Uint8Array {
  if (encoding === "hex") return hexToBytes(/^(?:[0-9a-f]{2})*/i.exec(text)?.[0] ?? "");
  const digits = text
    .replace(/=.*|[^\w+/-]/gs, "")
    .replaceAll("-", "+")
    .replaceAll("_", "/");
  return Uint8Array.from(atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits), (byte) => byte.charCodeAt(0));
}

export function verifySignature(signature: Uint8Array, message: string, publicKey: Uint8Array): boolean {
  if (signature.length !== 64 || publicKey.length !== 32) return false;
  return ed25519.verify(signature, utf8.encode(message), publicKey, { zip215: false });
}
