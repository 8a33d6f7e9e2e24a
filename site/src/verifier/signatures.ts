import type { SignatureChecker } from "../../../receipt/evidence.ts";
import { Flaw } from "../../../receipt/flaw.ts";
import { badSignature, type Claim, checkClaim } from "../../../receipt/verifier.ts";
import { encode } from "./primitives.ts";

/** Checks receipts' signatures with Web Crypto, which is many times faster than script, where the browser has Ed25519. */
export class Signatures implements SignatureChecker {
  readonly #utf8 = new TextEncoder();
  readonly #keys = new Map<string, Promise<CryptoKey | undefined>>();
  readonly #claims: Claim[] = [];

  readonly add = (claim: Claim): void => {
    this.#claims.push(claim);
  };

  async firstFlawOf(verification: () => Promise<void>): Promise<Flaw | undefined> {
    try {
      // A bad signature that still waits lies before any flaw that was found, and so takes its place.
      await verification().finally(() => this.keepUp());
      return undefined;
    } catch (error) {
      if (error instanceof Flaw) return error;
      throw error;
    }
  }

  async keepUp(): Promise<void> {
    for (const claim of this.#claims.splice(0)) {
      const key = await this.#keyOf(claim);
      const [signature, text] = [Uint8Array.from(claim.signature), this.#utf8.encode(claim.text)];
      if (!key) checkClaim(claim);
      else if (!(await crypto.subtle.verify("Ed25519", key, signature, text))) throw badSignature(claim.sequence);
    }
  }

  #keyOf(claim: Claim): Promise<CryptoKey | undefined> | undefined {
    const name = encode(claim.key, "hex");
    if (isSecureContext && !this.#keys.has(name)) {
      // Web Crypto may accept a key of small order, for which anyone can sign. The strict check refuses it.
      checkClaim(claim);
      const imported = crypto.subtle.importKey("raw", Uint8Array.from(claim.key), "Ed25519", false, ["verify"]);
      this.#keys.set(
        name,
        imported.catch(() => undefined),
      );
    }
    return this.#keys.get(name);
  }
}
