/** A number of bytes that are lent out. A small loan need not wait behind a large one that does not fit yet. */
export class Budget {
  #free: number;
  readonly #waiting = new Set<{ bytes: number; grant: () => void }>();

  constructor(bytes: number) {
    this.#free = bytes;
  }

  /** Calls `grant` at once if there is room, and otherwise when there is. Each grant needs its `giveBack`. */
  borrow(bytes: number, grant: () => void): void {
    this.#waiting.add({ bytes, grant });
    this.giveBack(0);
  }

  giveBack(bytes: number): void {
    this.#free += bytes;
    for (const loan of this.#waiting) {
      if (loan.bytes > this.#free) continue;
      this.#waiting.delete(loan);
      this.#free -= loan.bytes;
      loan.grant();
    }
  }
}
