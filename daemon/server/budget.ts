/** A number of bytes that are lent out first come, first served. */
export class Budget {
  #free: number;
  readonly #waiting: { bytes: number; grant: () => void }[] = [];

  constructor(bytes: number) {
    this.#free = bytes;
  }

  /** Calls `grant` at once if there is room, and otherwise when there is. Each grant needs its `giveBack`. */
  borrow(bytes: number, grant: () => void): void {
    this.#waiting.push({ bytes, grant });
    this.giveBack(0);
  }

  giveBack(bytes: number): void {
    this.#free += bytes;
    for (let next = this.#waiting[0]; next && next.bytes <= this.#free; next = this.#waiting[0]) {
      this.#waiting.shift();
      this.#free -= next.bytes;
      next.grant();
    }
  }
}
