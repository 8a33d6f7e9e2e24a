import { createPrivateKey, generateKeyPairSync, randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import sodium from "sodium-native";
import { readIfPresent } from "../../common/files.ts";
import { replaceFile } from "../../common/replace-file.ts";
import type { Signer } from "../../receipt/public-key.ts";

function signerOf(pem: string, path: string): Signer {
  const publicKey = Buffer.alloc(sodium.crypto_sign_PUBLICKEYBYTES);
  const secretKey = Buffer.alloc(sodium.crypto_sign_SECRETKEYBYTES);
  try {
    const seed = Buffer.from(createPrivateKey(pem).export({ format: "jwk" }).d ?? "", "base64url");
    sodium.crypto_sign_seed_keypair(publicKey, secretKey, seed);
  } catch (cause) {
    throw new Error(`${path} is not an Ed25519 private key. Restore it from a backup.`, { cause });
  }
  return {
    publicKey,
    sign(message) {
      const signature = Buffer.allocUnsafe(sodium.crypto_sign_BYTES);
      sodium.crypto_sign_detached(signature, Buffer.from(message), secretKey);
      return signature;
    },
  };
}

export function loadSigner(path: string): Signer | undefined {
  const pem = readIfPresent(path);
  return pem === undefined ? undefined : signerOf(pem, path);
}

export async function createSigner(path: string): Promise<Signer> {
  const pem = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString();
  await replaceFile(path, pem);
  return signerOf(pem, path);
}

/** It outlives rotations of the signing key, so that one secret keeps one fingerprint. */
export async function loadFingerprintKey(path: string): Promise<Uint8Array> {
  if (!existsSync(path)) await replaceFile(path, randomBytes(32));
  return readFileSync(path);
}
