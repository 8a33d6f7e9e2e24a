import { canonical } from "./canonical.ts";
import type { Json } from "./json.ts";
import { sha256 } from "./primitives.ts";

export function digestOf(data: string | Uint8Array): string {
  return `sha256:${sha256(data)}`;
}

/** The digest of `{salt, value}`, from the value's canonical text. Without the salt, a short value could be guessed. */
export function saltedDigest(salt: string, canonicalValue: string): string {
  return digestOf(`{"salt":${JSON.stringify(salt)},"value":${canonicalValue}}`);
}

/** What a receipt's signature and the next receipt's link cover: all but its proof. */
export function signedText(receipt: Record<string, Json | undefined>): string {
  return canonical({ ...receipt, proof: undefined });
}
