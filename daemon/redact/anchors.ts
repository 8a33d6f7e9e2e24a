import { LIMITS } from "./limits.ts";
import { CASE_BIT, type Rule, type Scan } from "./scan.ts";

interface Anchor {
  codes: number[];
  rule: Rule;
  ruleIndex: number;
}

const TRIGRAMS = 1 << 16;

/** Hashes the three low bytes of a number, with letter case folded. */
const slotOf = (bytes: number): number => Math.imul(bytes & 0xdfdfdf, 0x9e3779b1) >>> 16;

function standsAt(text: string, at: number, codes: number[]): boolean {
  if (at < 0 || at + codes.length > text.length) return false;
  for (let index = codes.length - 1; index >= 0; index--) {
    if ((text.charCodeAt(at + index) | CASE_BIT) !== codes[index]) return false;
  }
  return true;
}

/**
 * Finds the anchors of all rules in one pass, at one table look-up a character, however many rules there are.
 * A search shares its buffers with the next, so a rule must not start another.
 */
export class AnchorSearch {
  readonly #groupOfTrigram = new Uint8Array(TRIGRAMS);
  readonly #groups: Anchor[][] = [[]];
  readonly #resumeAt: Int32Array;
  readonly #bytes = Buffer.alloc(LIMITS.chunk + 8);
  readonly #view = new DataView(this.#bytes.buffer, this.#bytes.byteOffset);
  readonly #hits = new Int32Array(LIMITS.chunk + 8);

  constructor(rules: readonly Rule[]) {
    this.#resumeAt = new Int32Array(rules.length);
    for (const [ruleIndex, rule] of rules.entries()) {
      for (const anchor of rule.anchors) {
        const codes = Array.from(anchor, (character) => character.charCodeAt(0) | CASE_BIT);
        const trigram = slotOf(Buffer.from(anchor).readUIntLE(0, 3));
        const group = this.#groupOfTrigram[trigram] || this.#groups.push([]) - 1;
        if (group > 0xff) throw new RangeError("The anchors no longer fit a table of bytes.");
        this.#groupOfTrigram[trigram] = group;
        this.#groups[group]?.push({ codes, rule, ruleIndex });
      }
    }
  }

  run(scan: Scan): void {
    const { text } = scan;
    const resumeAt = this.#resumeAt;
    let fresh = true;
    // Chunks overlap by two characters, so that every trigram lies whole in exactly one.
    for (let offset = 0; offset + 2 < text.length; offset += LIMITS.chunk) {
      const count = this.#findHits(text.slice(offset, offset + LIMITS.chunk + 2));
      for (let index = 0; index < count; index++) {
        const hit = this.#hits[index] ?? 0;
        const at = offset + (hit >> 8);
        for (const { codes, rule, ruleIndex } of this.#groups[hit & 0xff] ?? []) {
          if (!standsAt(text, at, codes)) continue;
          if (fresh) resumeAt.fill(0);
          fresh = false;
          if (at >= (resumeAt[ruleIndex] ?? 0)) resumeAt[ruleIndex] = rule.read(scan, at);
        }
      }
    }
  }

  /** Writes each hit as its position and its group, packed. Reading bytes is much faster than `charCodeAt`. */
  #findHits(chunk: string): number {
    const view = this.#view;
    const hits = this.#hits;
    const groupOfTrigram = this.#groupOfTrigram;
    const length = this.#bytes.write(chunk, "latin1");
    let count = 0;
    // Four positions a step. Those past the end read stale bytes, and their hits fail the comparison that follows.
    for (let index = 0; index + 2 < length; index += 4) {
      const low = view.getInt32(index, true);
      const high = view.getInt32(index + 2, true);
      const first = groupOfTrigram[slotOf(low)] ?? 0;
      const second = groupOfTrigram[slotOf(low >> 8)] ?? 0;
      const third = groupOfTrigram[slotOf(high)] ?? 0;
      const fourth = groupOfTrigram[slotOf(high >> 8)] ?? 0;
      if ((first | second | third | fourth) === 0) continue;
      if (first !== 0) hits[count++] = (index << 8) | first;
      if (second !== 0) hits[count++] = ((index + 1) << 8) | second;
      if (third !== 0) hits[count++] = ((index + 2) << 8) | third;
      if (fourth !== 0) hits[count++] = ((index + 3) << 8) | fourth;
    }
    return count;
  }
}
