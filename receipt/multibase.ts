import { decode, encode } from "./primitives.ts";

export function toMultibase(bytes: Uint8Array): string {
  return `u${encode(bytes, "base64url")}`;
}

/** Only the one spelling of exactly `length` bytes is accepted, so that no character can be changed unnoticed. */
export function fromMultibase(text: unknown, length: number): Uint8Array | undefined {
  if (typeof text !== "string") return undefined;
  const bytes = decode(text.slice(1), "base64url");
  return bytes.length === length && toMultibase(bytes) === text ? bytes : undefined;
}
