import { SerialQueue } from "./serial-queue.ts";

/** Runs a task a while after it is asked for, once however often that was, and never twice at a time. Idle, it has no timer. */
export class Throttle {
  readonly #task: () => Promise<void>;
  readonly #delayMs: () => number;
  readonly #queue = new SerialQueue();
  #timer: NodeJS.Timeout | undefined;
  #isDue = false;

  /** `task` must not reject. */
  constructor(task: () => Promise<void>, delayMs: () => number) {
    this.#task = task;
    this.#delayMs = delayMs;
  }

  ask(): void {
    if (!this.#isDue) this.#timer = setTimeout(() => void this.flush(), this.#delayMs());
    this.#isDue = true;
  }

  /** Runs the task now if it has been asked for, and resolves when it is done. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    return this.#queue.run(async () => {
      if (!this.#isDue) return;
      clearTimeout(this.#timer);
      this.#isDue = false;
      await this.#task();
    });
  }
}
