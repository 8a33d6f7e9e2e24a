// The C2SP `signed-note` format, with Ed25519 keys.
import { decode, encode, sha256, verifySignature } from "./primitives.ts";
import type { Signer } from "./public-key.ts";

export interface SignedNote {
  /** The signed text, with its final newline. */
  text: string;
  /** Each is the hex of a 4-byte key id and a signature. */
  signatures: { name: string; hex: string }[];
}

const KEY_ID_DIGITS = 8;
const SIGNATURE_DIGITS = 128;

export const ED25519_KEY = 1;

export function keyId(name: string, publicKey: Uint8Array, type = ED25519_KEY): string {
  return sha256(Uint8Array.of(...new TextEncoder().encode(`${name}\n`), type, ...publicKey)).slice(0, KEY_ID_DIGITS);
}

export function verifierKeyOf(name: string, publicKey: Uint8Array): string {
  return `${name}+${keyId(name, publicKey)}+${encode(Uint8Array.of(ED25519_KEY, ...publicKey), "base64")}`;
}

/** Every commit signs a note, with the same key as the last. */
let lastKey: { name: string; signer: Signer; id: string } | undefined;

export function signNote(text: string, name: string, signer: Signer): string {
  if (lastKey?.signer !== signer || lastKey.name !== name)
    lastKey = { name, signer, id: keyId(name, signer.publicKey) };
  const signature = decode(lastKey.id + encode(signer.sign(text), "hex"), "hex");
  return `${text}\n— ${name} ${encode(signature, "base64")}\n`;
}

/** Takes a note as people save it too: with a BOM, CRLF, or blank space around it. */
export function parseNote(saved: string): SignedNote | undefined {
  const lines = saved.trim().split(/[ \t]*\r?\n/);
  const blank = lines.lastIndexOf("");
  if (blank < 1) return undefined;
  const signatures: SignedNote["signatures"] = [];
  for (const line of lines.slice(blank + 1)) {
    const [, name, base64] = /^— (\S+) (\S+)$/.exec(line) ?? [];
    if (name === undefined || base64 === undefined) return undefined;
    const bytes = decode(base64, "base64");
    if (encode(bytes, "base64") !== base64) return undefined;
    signatures.push({ name, hex: encode(bytes, "hex") });
  }
  return { text: `${lines.slice(0, blank).join("\n")}\n`, signatures };
}

/** False for a note that was cut short in its last line, which may still parse. */
export function hasWholeSignature(note: SignedNote): boolean {
  return note.signatures.some(({ hex }) => hex.length >= KEY_ID_DIGITS + SIGNATURE_DIGITS);
}

export function isSignedBy(note: SignedNote, name: string, publicKey: Uint8Array): boolean {
  const id = keyId(name, publicKey);
  return note.signatures.some(
    (signature) =>
      signature.name === name &&
      signature.hex.startsWith(id) &&
      verifySignature(decode(signature.hex.slice(KEY_ID_DIGITS), "hex"), note.text, publicKey),
  );
}
