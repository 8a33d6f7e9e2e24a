/** Runs tasks one after another, in the order that they were given, whether or not the earlier ones fail. */
export class SerialQueue {
  #last: Promise<unknown> = Promise.resolve();

  run<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(task, task);
    this.#last = result;
    return result;
  }

  /** Resolves once every task given so far has ended. */
  idle(): Promise<void> {
    return this.run(async () => {});
  }
}
