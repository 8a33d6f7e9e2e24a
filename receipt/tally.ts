import { digestOf } from "./digest.ts";
import { Flaw } from "./flaw.ts";
import { isObject, type JsonObject } from "./json.ts";

const DETAILS_HASH = 'details_hash":"';
const DIGEST_LENGTH = "sha256:".length + 64;

/** Read without parsing. In canonical text a quote inside a string is escaped, so this can only match the member. */
export function commitmentIn(body: string): string | undefined {
  const at = body.indexOf(DETAILS_HASH) + DETAILS_HASH.length;
  return at < DETAILS_HASH.length ? undefined : body.slice(at, at + DIGEST_LENGTH);
}

/** Whether the details are there and match. Throws if they are there and do not. */
export function checkDetails(body: string, details: string | null, sequence: number): "kept" | "missing" | "none" {
  const commitment = commitmentIn(body);
  if (details === null) return commitment === undefined ? "none" : "missing";
  if (digestOf(details) !== commitment) throw new Flaw("details", "its details are not those it commits to", sequence);
  return "kept";
}

/** What a chain says about itself: its gaps, erasures and breaks. */
export class Tally {
  gaps = 0;
  erased = 0;
  /** Starts of the daemon that followed no stop. */
  uncleanStops = 0;
  readonly #recovered = new Set<number>();
  /** 1 at the sequence of each receipt whose details are gone and not accounted for yet. */
  #missing = new Uint8Array(1024);

  get recovered(): number {
    return this.#recovered.size;
  }

  /** The first receipt whose details vanished with no `forget` receipt for them. */
  get firstUnexplained(): number | undefined {
    const sequence = this.#missing.indexOf(1);
    return sequence < 0 ? undefined : sequence;
  }

  addDetails(body: string, details: string | null, sequence: number): void {
    if (checkDetails(body, details, sequence) !== "missing") return;
    if (sequence >= this.#missing.length) {
      const grown = new Uint8Array(sequence * 2);
      grown.set(this.#missing);
      this.#missing = grown;
    }
    this.#missing[sequence] = 1;
  }

  addRuntime(runtime: JsonObject, sequence: number): void {
    if (runtime.channel === "transcript" && Array.isArray(runtime.recovers)) {
      for (const gap of runtime.recovers) this.#recovered.add(Number(gap));
    }
    if (runtime.channel !== "daemon") return;
    if (runtime.event === "gap" && isObject(runtime.missed)) this.gaps += 1;
    if (runtime.event === "unclean-stop") this.uncleanStops += 1;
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
    if (!Array.isArray(runtime.erased)) return;
    for (const range of runtime.erased) {
      if (!Array.isArray(range)) continue;
      const missing = this.#missing.subarray(Number(range[0]), Number(range[1]) + 1);
      this.erased += missing.reduce((sum, one) => sum + one, 0);
      missing.fill(0);
    }
  }
}
