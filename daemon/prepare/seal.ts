// Details for one reader: RFC 9180 HPKE, in the disclosure envelope of the Agent Receipts format.

import { createPrivateKey, generateKeyPairSync } from "node:crypto";
import { AEAD_AES_256_GCM, CipherSuite, KDF_HKDF_SHA256, KEM_DHKEM_X25519_HKDF_SHA256 } from "hpke";
import { canonical } from "../../receipt/canonical.ts";
import { digestOf } from "../../receipt/digest.ts";
import { isObject, type Json, type JsonObject } from "../../receipt/json.ts";
import { decode, encode } from "../../receipt/primitives.ts";
import type { Prepared } from "./job.ts";
import { newSalt } from "./redact.ts";

const ALGORITHM = "hpke-x25519-hkdf-sha256-aes-256-gcm";
const suite = new CipherSuite(KEM_DHKEM_X25519_HKDF_SHA256, KDF_HKDF_SHA256, AEAD_AES_256_GCM);

/** The private key as PEM, and the public key as `[details] recipient` takes it. */
export function createRecipient(): { pem: string; recipient: string } {
  const { privateKey, publicKey } = generateKeyPairSync("x25519");
  const pem = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
  return { pem, recipient: `u${publicKey.export({ format: "jwk" }).x}` };
}

async function seal(value: JsonObject, recipient: string): Promise<JsonObject> {
  const key = decode(recipient.slice(1), "base64url");
  const sealed = await suite.Seal(await suite.DeserializePublicKey(key), Buffer.from(canonical(value)));
  return {
    alg: ALGORITHM,
    ct: encode(sealed.ciphertext, "base64url"),
    recipients: [{ enc: encode(sealed.encapsulatedSecret, "base64url"), kid: digestOf(key) }],
    v: "1",
  };
}

function bytesOf(value: Json | undefined): Uint8Array {
  return decode(typeof value === "string" ? value : "", "base64url");
}

/** The sealed JSON text. Rejects if `pem` is not the recipient's private key, or the envelope was changed. */
export async function unseal({ recipients, ct }: JsonObject, pem: string): Promise<string> {
  const { d, x } = createPrivateKey(pem).export({ format: "jwk" });
  const keys = {
    privateKey: await suite.DeserializePrivateKey(bytesOf(d)),
    publicKey: await suite.DeserializePublicKey(bytesOf(x)),
  };
  const recipient = Array.isArray(recipients) ? recipients[0] : undefined;
  return new TextDecoder().decode(
    await suite.Open(keys, bytesOf(isObject(recipient) ? recipient.enc : ""), bytesOf(ct)),
  );
}

/** Keyed fingerprints stay outside the seal, since the daemon has to read them. */
export async function sealLayers(event: Prepared, recipient: string): Promise<void> {
  if (event.content) event.content = { salt: newSalt(), sealed: await seal(event.content, recipient) };
  if (!event.details) return;
  const { marks, ...details } = event.details;
  event.details = { marks, salt: newSalt(), sealed: await seal(details, recipient) };
}
