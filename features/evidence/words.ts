import type { Verification } from "../../receipt/verifier.ts";

/** For every view of a file that has verified. Without a pinned key, that does not say who made it. */
export function describeSigner(signer: Verification["signer"]): { headline: string; advice: string } {
  return signer?.confirmed
    ? { headline: "Verified", advice: "The key that you gave confirms its signer." }
    : {
        headline: "Intact, but the signer is unconfirmed",
        advice: "Anyone can make such a file: give the sender's key with `--key`.",
      };
}
