// Who signed a chain, and whether that is who the caller expects.
import type { JsonObject } from "./json.ts";
import { didOf } from "./public-key.ts";
import { parseVouch, type Vouch } from "./vouch.ts";

export interface SignerReport {
  /** The `did:key` of the chain's first key. */
  id: string;
  /** The caller pinned that key, or one that vouches for it. */
  confirmed: boolean;
  /** That of the pinned key, or else the latest. */
  vouch?: Vouch & { pinned: boolean };
}

export class ChainSigner {
  readonly firstKey: Uint8Array;
  readonly id: string;
  readonly #pinned: string | undefined;
  #vouch: SignerReport["vouch"];

  constructor(firstKey: Uint8Array, pinned: Uint8Array | undefined) {
    this.firstKey = firstKey;
    this.id = didOf(firstKey);
    this.#pinned = pinned && didOf(pinned);
  }

  /** Another key is pinned, and no receipt so far has shown that it vouches for this one. */
  get isStranger(): boolean {
    return this.#pinned !== undefined && !this.report.confirmed;
  }

  get report(): SignerReport {
    const vouch = this.#vouch;
    return { id: this.id, confirmed: this.#pinned === this.id || vouch?.pinned === true, ...(vouch && { vouch }) };
  }

  /** Takes the vouch that a receipt carries, if it has one for this chain. Returns that. */
  addRuntime(runtime: JsonObject): Vouch | undefined {
    const vouch = runtime.channel === "daemon" ? parseVouch(runtime.vouch) : undefined;
    if (vouch?.key !== this.id) return undefined;
    const pinned = vouch.by === this.#pinned;
    if (pinned || !this.#vouch?.pinned) this.#vouch = { ...vouch, pinned };
    return vouch;
  }
}
