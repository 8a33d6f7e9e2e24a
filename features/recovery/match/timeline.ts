/** Things by name, each name's in the order of their times. */
export class Timeline<Thing extends { time: number }> {
  readonly #byName = new Map<string, Thing[]>();
  readonly #unsorted = new Set<Thing[]>();

  add(name: string, thing: Thing): void {
    const things = this.#byName.get(name) ?? [];
    this.#byName.set(name, things);
    if (thing.time < (things.at(-1)?.time ?? 0)) this.#unsorted.add(things);
    things.push(thing);
  }

  named(name: string): readonly Thing[] {
    const things = this.#byName.get(name) ?? [];
    if (this.#unsorted.delete(things)) things.sort((one, other) => one.time - other.time);
    return things;
  }

  /** Both times included. */
  between(name: string, from: number, to: number): Thing[] {
    const things = this.named(name);
    const countOf = (isEarly: (time: number) => boolean): number => {
      let [low, high] = [0, things.length];
      while (low < high) {
        const middle = (low + high) >>> 1;
        if (isEarly(things[middle]?.time ?? 0)) low = middle + 1;
        else high = middle;
      }
      return low;
    };
    return things.slice(
      countOf((time) => time < from),
      countOf((time) => time <= to),
    );
  }
}
