import { decode, encode } from "./primitives.ts";

const BASE58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
const MULTICODEC_ED25519 = "ed01";
/** The DER of a SubjectPublicKeyInfo for Ed25519, up to the 32 bytes of the key. */
const SPKI_PREFIX = "302a300506032b6570032100";

function keyAfter(prefix: string, hex: string): Uint8Array | undefined {
  return hex.startsWith(prefix) && hex.length === prefix.length + 64
    ? decode(hex.slice(prefix.length), "hex")
    : undefined;
}

export function didOf(publicKey: Uint8Array): string {
  let digits = "";
  for (let rest = BigInt(`0x${MULTICODEC_ED25519}${encode(publicKey, "hex")}`); rest > 0n; rest /= 58n) {
    digits = BASE58.charAt(Number(rest % 58n)) + digits;
  }
  return `did:key:z${digits}`;
}

export function verificationMethodOf(did: string): string {
  return `${did}#${did.slice("did:key:".length)}`;
}

/** The Ed25519 key that a `did:key`, with or without a fragment, spells out. */
export function keyFromDid(did: string): Uint8Array | undefined {
  const digits = /^did:key:z([1-9A-HJ-NP-Za-km-z]{47})(?:#|$)/.exec(did)?.[1];
  if (digits === undefined) return undefined;
  let value = 0n;
  for (const digit of digits) value = value * 58n + BigInt(BASE58.indexOf(digit));
  return keyAfter(MULTICODEC_ED25519, value.toString(16));
}

export function pemOf(publicKey: Uint8Array): string {
  const der = decode(SPKI_PREFIX + encode(publicKey, "hex"), "hex");
  return `-----BEGIN PUBLIC KEY-----\n${encode(der, "base64")}\n-----END PUBLIC KEY-----\n`;
}

export function keyFromPem(pem: string): Uint8Array | undefined {
  const body = /-----BEGIN PUBLIC KEY-----([^-]+)-----END PUBLIC KEY-----/.exec(pem)?.[1];
  return body === undefined ? undefined : keyAfter(SPKI_PREFIX, encode(decode(body, "base64"), "hex"));
}

/** Finishes a sentence about a text in which `keyFromPem` found no key. */
export function whyNoKey(text: string): string {
  const problem = "is not an Ed25519 public key in PEM form, as `receipts key show` prints";
  if (text.includes('"credentialSubject"')) return `${problem}. It is evidence: are the file and the key swapped?`;
  return text.includes("PRIVATE KEY-----") ? `${problem}. It is a private key: keep that to yourself.` : `${problem}.`;
}

export interface Signer {
  publicKey: Uint8Array;
  /** Ed25519 over the UTF-8 of `message`. */
  sign(message: string): Uint8Array;
}
