// The key with which a team vouches for its jobs and machines. No home keeps it.
import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject, sign } from "node:crypto";
import { writeFileSync } from "node:fs";
import { InputError } from "../../common/errors.ts";
import { readNamedFile } from "../../common/files.ts";
import { codeOf } from "../../emitter-sdk/errors.ts";
import { decode } from "../../receipt/primitives.ts";
import type { Signer } from "../../receipt/public-key.ts";

const PRIVATE_PEM = /-----BEGIN PRIVATE KEY-----([^-]+)-----END PRIVATE KEY-----/;

function signerOf(key: KeyObject): Signer {
  return {
    publicKey: Buffer.from(createPublicKey(key).export({ format: "jwk" }).x ?? "", "base64url"),
    sign: (message) => sign(null, Buffer.from(message), key),
  };
}

/** Never replaces a file, which might hold the only copy of another key. */
export function writePrivateKey(path: string, pem: string): void {
  try {
    writeFileSync(path, pem, { mode: 0o600, flag: "wx", flush: true });
  } catch (error) {
    throw new InputError(`${path} can't be created (${codeOf(error)}). Name a new file.`);
  }
}

/** Returns its public half. */
export function createTeamKey(path: string): Uint8Array {
  const { privateKey } = generateKeyPairSync("ed25519");
  writePrivateKey(path, privateKey.export({ type: "pkcs8", format: "pem" }).toString());
  return signerOf(privateKey).publicKey;
}

/** The base64 between a PEM's markers. A CI system may have turned its line ends into spaces, or into `\n`. */
export function secretIn(pem: string): string | undefined {
  return PRIVATE_PEM.exec(pem)?.[1]?.replace(/\\[nr]|\s/g, "");
}

/** `source` is what to call it in a message, which never quotes the text. */
export function parseTeamKey(pem: string, source: string): Signer {
  try {
    const der = Buffer.from(decode(secretIn(pem) ?? "", "base64"));
    const key = createPrivateKey({ key: der, format: "der", type: "pkcs8" });
    if (key.asymmetricKeyType === "ed25519") return signerOf(key);
  } catch {}
  const found = pem.includes("PUBLIC KEY-----") ? "a public key" : pem.trim() === "" ? "empty" : "something else";
  throw new InputError(`${source} must be the private key that \`receipts key create\` wrote, and it is ${found}.`);
}

export function readTeamKey(path: string): Signer {
  return parseTeamKey(readNamedFile(path), path);
}
