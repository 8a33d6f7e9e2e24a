import type { Guard } from "./guard.ts";
import { PROXY_LIMITS } from "./limits.ts";

export interface Ledger {
  /** Something has passed that the daemon has not acknowledged yet. */
  isUnderWay: () => boolean;
  /** An ending is still to come. Only further bytes can change that. */
  hasOpenRequests: () => boolean;
}

/** Keeps the guard told whether a proxy that was killed now would lose a receipt. When in doubt, it would. */
export class Debt {
  readonly #guard: Guard;
  readonly #ledger: Ledger;
  #review: NodeJS.Timeout | undefined;

  constructor(guard: Guard, ledger: Ledger) {
    this.#guard = guard;
    this.#ledger = ledger;
  }

  /** Comes before any bytes are forwarded. */
  incur(): void {
    if (this.#review) return;
    this.#guard.setOwing(true);
    this.#review = setInterval(() => {
      if (!this.#ledger.isUnderWay()) this.#settle(this.#ledger.hasOpenRequests());
    }, PROXY_LIMITS.recordAfterMs).unref();
  }

  /** All that is left has been noted as gaps. */
  forgive(): void {
    this.#settle(false);
  }

  #settle(isOwing: boolean): void {
    clearInterval(this.#review);
    this.#review = undefined;
    this.#guard.setOwing(isOwing);
  }
}
