import { LIMITS } from "./limits.ts";
import { CASE_BIT, type Rule, type Scan } from "./scan.ts";

interface Anchor {
  text: string;
  rule: Rule;
  ruleIndex: number;
  /** The next anchor of the same slot. */
  next: Anchor | undefined;
}

const SHORT_STRING = 40;
const SLOTS = 1 << 18;
/** Only three bits of the fourth character choose the slot, so that an anchor of three needs few slots. */
const FOURTH_BYTES = 8;

/** Four characters as the bytes of a number. Those past the end are zero. */
const packed = (text: string, at: number): number =>
  text.charCodeAt(at) |
  (text.charCodeAt(at + 1) << 8) |
  (text.charCodeAt(at + 2) << 16) |
  (text.charCodeAt(at + 3) << 24);

function standsAt(text: string, at: number, anchor: string): boolean {
  if (at + anchor.length > text.length) return false;
  for (let index = anchor.length - 1; index >= 0; index--) {
    if ((text.charCodeAt(at + index) | CASE_BIT) !== (anchor.charCodeAt(index) | CASE_BIT)) return false;
  }
  return true;
}

/**
 * Returns a search that finds the anchors of all rules in one pass, at one table look-up a character, however many
 * rules there are. A search shares its buffers with the next, so a rule must not start another.
 */
export function createAnchorSearch(rules: readonly Rule[]): (scan: Scan) => void {
  /** Hashes four bytes, with letter case folded. */
  const slotOf = (bytes: number): number => Math.imul(bytes & 0x07dfdfdf, 0x9e3779b1) >>> 14;
  const isUsed = new Uint8Array(SLOTS);
  const anchorsOfSlot = new Map<number, Anchor>();
  /** For each rule, the position before which it is not tried again. */
  const resumeAt = new Int32Array(rules.length);
  const bytes = Buffer.alloc(LIMITS.chunk + 16);
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const hits = new Int32Array(LIMITS.chunk / 4 + 1);

  function add(text: string, rule: Rule, ruleIndex: number): void {
    if (text.length < 3) throw new RangeError(`The anchor "${text}" is too short. Give it three characters or more.`);
    // Any character may follow an anchor of three.
    for (let fourth = 0; fourth < (text.length === 3 ? FOURTH_BYTES : 1); fourth++) {
      const slot = slotOf(packed(text, 0) | (fourth << 24));
      isUsed[slot] = 1;
      anchorsOfSlot.set(slot, { text, rule, ruleIndex, next: anchorsOfSlot.get(slot) });
    }
  }

  // Backwards, so that each list is in the order of the rules.
  for (const [ruleIndex, rule] of [...rules.entries()].reverse()) {
    for (const text of rule.anchors) add(text, rule, ruleIndex);
  }

  /** Most strings of an event are short, and for those a loop is faster than a call into Node. */
  function copy(chunk: string): number {
    if (chunk.length > SHORT_STRING) return bytes.write(chunk, "latin1");
    for (let index = 0; index < chunk.length; index++) bytes[index] = chunk.charCodeAt(index);
    return chunk.length;
  }

  /**
   * Tries four positions a step, and notes each step that has a hit: its position, then a bit for each of the four.
   * It has no branch, which would often be mispredicted, and reads bytes, which is much faster than `charCodeAt`.
   * Positions past the end read stale bytes, and their hits fail the comparison that follows.
   */
  function findHits(positions: number): number {
    let count = 0;
    for (let index = 0; index < positions; index += 4) {
      const bits =
        (isUsed[slotOf(view.getInt32(index, true))] ?? 0) |
        ((isUsed[slotOf(view.getInt32(index + 1, true))] ?? 0) << 1) |
        ((isUsed[slotOf(view.getInt32(index + 2, true))] ?? 0) << 2) |
        ((isUsed[slotOf(view.getInt32(index + 3, true))] ?? 0) << 3);
      hits[count] = (index << 4) | bits;
      count += -bits >>> 31;
    }
    return count;
  }

  return (scan) => {
    const { text } = scan;
    let fresh = true;
    for (let offset = 0; offset + 2 < text.length; offset += LIMITS.chunk) {
      // The last three of four bytes may lie in the next chunk.
      const length = copy(text.slice(offset, offset + LIMITS.chunk + 3));
      const count = findHits(Math.min(length - 2, LIMITS.chunk));
      for (let index = 0; index < count; index++) {
        const hit = hits[index] ?? 0;
        for (let bits = hit & 0xf; bits !== 0; bits &= bits - 1) {
          const inChunk = (hit >> 4) + 31 - Math.clz32(bits & -bits);
          const at = offset + inChunk;
          let anchor = anchorsOfSlot.get(slotOf(view.getInt32(inChunk, true)));
          for (; anchor; anchor = anchor.next) {
            if (!standsAt(text, at, anchor.text)) continue;
            if (fresh) resumeAt.fill(0);
            fresh = false;
            const { rule, ruleIndex } = anchor;
            if (at >= (resumeAt[ruleIndex] ?? 0)) resumeAt[ruleIndex] = rule.read(scan, at);
          }
        }
      }
    }
  };
}
