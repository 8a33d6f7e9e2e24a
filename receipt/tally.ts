import { Flaw } from "./flaw.ts";
import { isObject, type Json, type JsonObject } from "./json.ts";
import { checkLayers, type Layer, type LayerTexts, missingLayers } from "./layers.ts";
import type { Range } from "./types.ts";

/** Receipts that lack a layer, until a later receipt accounts for that. A byte each, since there may be millions. */
class Unexplained {
  #flags = new Uint8Array(1024);

  get first(): number | undefined {
    const sequence = this.#flags.indexOf(1);
    return sequence < 0 ? undefined : sequence;
  }

  add(sequence: number): void {
    if (sequence >= this.#flags.length) {
      const grown = new Uint8Array(sequence * 2);
      grown.set(this.#flags);
      this.#flags = grown;
    }
    this.#flags[sequence] = 1;
  }

  /** Returns how many this accounts for. */
  explain(ranges: Json | undefined): number {
    let count = 0;
    for (const range of Array.isArray(ranges) ? ranges : []) {
      if (!Array.isArray(range)) continue;
      const flags = this.#flags.subarray(Number(range[0]), Number(range[1]) + 1);
      count += flags.reduce((sum, one) => sum + one, 0);
      flags.fill(0);
    }
    return count;
  }
}

/** What a chain says about itself: its gaps, erasures and breaks. */
export class Tally {
  gaps = 0;
  erased = 0;
  /** Starts of the daemon that followed no stop. */
  uncleanStops = 0;
  /** By witness, the latest receipt that says that it has seen another history. */
  readonly conflicts = new Map<string, number>();
  readonly #recovered = new Set<number>();
  readonly #gone = { details: new Unexplained(), content: new Unexplained() };

  get recovered(): number {
    return this.#recovered.size;
  }

  /** For details or content that vanished with no receipt to account for it. */
  get unexplained(): Flaw | undefined {
    const [details, content] = [this.#gone.details.first, this.#gone.content.first];
    const what = details === undefined ? "its content is" : "its details are";
    const sequence = details ?? content;
    return sequence === undefined
      ? undefined
      : new Flaw("details", `${what} gone, and no \`forget\` receipt accounts for that`, sequence);
  }

  addLayers(body: string, texts: LayerTexts, sequence: number): void {
    checkLayers(body, texts, sequence);
    this.addMissing(missingLayers(body, texts), sequence);
  }

  addMissing(layers: Layer[], sequence: number): void {
    for (const layer of layers) this.#gone[layer].add(sequence);
  }

  /** For receipts that were read only to check others. What they lack need not be accounted for. */
  overlook(ranges: Range[]): void {
    for (const gone of Object.values(this.#gone)) gone.explain(ranges);
  }

  addRuntime(runtime: JsonObject, sequence: number): void {
    if (runtime.channel === "transcript" && Array.isArray(runtime.recovers)) {
      for (const gap of runtime.recovers) this.#recovered.add(Number(gap));
    }
    if (runtime.channel !== "daemon") return;
    if (runtime.event === "gap" && isObject(runtime.missed)) this.gaps += 1;
    if (runtime.event === "unclean-stop") this.uncleanStops += 1;
    const { witness } = runtime;
    if (isObject(witness) && witness.cause === "conflict" && typeof witness.name === "string") {
      this.conflicts.set(witness.name, sequence);
    }
    if (runtime.event === "break") {
      const damage = typeof runtime.damage === "string" ? runtime.damage : "unknown";
      throw new Flaw("break", `the daemon found the store tampered with or damaged (${damage})`, sequence);
    }
    const [tampered] = Array.isArray(runtime.tampered) ? runtime.tampered : [];
    if (Array.isArray(tampered)) {
      throw new Flaw(
        "details",
        `its details had been edited when receipt ${sequence} erased them`,
        Number(tampered[0]),
      );
    }
    this.erased += this.#gone.details.explain(runtime.erased);
    for (const ranges of [runtime.erased, runtime.expired]) this.#gone.content.explain(ranges);
  }
}
