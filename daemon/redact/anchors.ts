import { LIMITS } from "./limits.ts";
import { CASE_BIT, type Rule, type Scan } from "./scan.ts";

interface Anchor {
  /** Its characters, with letter case folded. */
  codes: number[];
  rule: Rule;
  ruleIndex: number;
  /** The next anchor of the same list. */
  next: Anchor | undefined;
}

const SHORT_STRING = 40;
const SLOTS = 1 << 18;
const LISTS = 1 << 14;
/** Only three bits of the fourth character choose the slot, so that an anchor of three needs few slots. */
const FOURTH_BYTES = 8;
/** The characters of an anchor that choose its list. */
const LONGEST_KEY = 8;
/** For each length of key, the bits of its first four bytes and of the next four that count. Letter case does not. */
const LOW_BITS = Int32Array.from({ length: LONGEST_KEY + 1 }, (_, length) => (length < 4 ? 0xdfdfdf : 0xdfdfdfdf));
const HIGH_BITS = Int32Array.of(0, 0, 0, 0, 0, 0xdf, 0xdfdf, 0xdfdfdf, 0xdfdfdfdf);

function standsAt(text: string, at: number, anchor: readonly number[]): boolean {
  if (at + anchor.length > text.length) return false;
  for (let index = anchor.length - 1; index >= 0; index--) {
    if ((text.charCodeAt(at + index) | CASE_BIT) !== anchor[index]) return false;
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
  /** A slot in use has its four low bits set. The high ones hold the length of its key: that of its shortest anchor. */
  const slots = new Uint8Array(SLOTS);
  const lists = Array.from({ length: LISTS }, (): Anchor | undefined => undefined);
  /** For each rule, the position before which it is not tried again. */
  const resumeAt = new Int32Array(rules.length);
  const bytes = Buffer.alloc(LIMITS.chunk + 16);
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const hits = new Int32Array(LIMITS.chunk / 4 + 1);
  const candidates = new Int32Array(LIMITS.chunk);

  /** Many words begin as an anchor does. A second hash, of more characters, rules most of them out. */
  function listAt(index: number): number {
    const first = view.getInt32(index, true);
    const length = (slots[slotOf(first)] ?? 0) >> 4;
    const rest = view.getInt32(index + 4, true) & (HIGH_BITS[length] ?? 0);
    return Math.imul((first & (LOW_BITS[length] ?? 0)) + Math.imul(rest, 0x85ebca6b), 0x9e3779b1) >>> 18;
  }

  const anchors = rules.flatMap((rule, ruleIndex) => rule.anchors.map((text) => ({ text, rule, ruleIndex })));
  for (const { text } of anchors.toSorted((a, b) => b.text.length - a.text.length)) {
    if (text.length < 3) throw new RangeError(`The anchor "${text}" is too short. Give it three characters or more.`);
    bytes.write(text, "latin1");
    // Any character may follow an anchor of three.
    for (let fourth = 0; fourth < (text.length === 3 ? FOURTH_BYTES : 1); fourth++) {
      if (text.length === 3) bytes[3] = fourth;
      slots[slotOf(view.getInt32(0, true))] = (Math.min(text.length, LONGEST_KEY) << 4) | 0xf;
    }
  }
  // Backwards, so that each list is in the order of the rules.
  for (const { text, rule, ruleIndex } of anchors.reverse()) {
    bytes.write(text, "latin1");
    const codes = Array.from(text, (character) => character.charCodeAt(0) | CASE_BIT);
    lists[listAt(0)] = { codes, rule, ruleIndex, next: lists[listAt(0)] };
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
        ((slots[slotOf(view.getInt32(index, true))] ?? 0) & 1) |
        ((slots[slotOf(view.getInt32(index + 1, true))] ?? 0) & 2) |
        ((slots[slotOf(view.getInt32(index + 2, true))] ?? 0) & 4) |
        ((slots[slotOf(view.getInt32(index + 3, true))] ?? 0) & 8);
      hits[count] = (index << 4) | bits;
      count += -bits >>> 31;
    }
    return count;
  }

  /** Notes the position of each hit that has a list of anchors. */
  function findCandidates(hitCount: number): number {
    let count = 0;
    for (let index = 0; index < hitCount; index++) {
      const hit = hits[index] ?? 0;
      for (let bits = hit & 0xf; bits !== 0; bits &= bits - 1) {
        const position = (hit >> 4) + 31 - Math.clz32(bits & -bits);
        if (lists[listAt(position)] !== undefined) candidates[count++] = position;
      }
    }
    return count;
  }

  return (scan) => {
    const { text } = scan;
    let fresh = true;
    for (let offset = 0; offset + 2 < text.length; offset += LIMITS.chunk) {
      // The rest of a key may lie in the next chunk.
      const length = copy(text.slice(offset, offset + LIMITS.chunk + LONGEST_KEY));
      const count = findCandidates(findHits(Math.min(length - 2, LIMITS.chunk)));
      for (let index = 0; index < count; index++) {
        const position = candidates[index] ?? 0;
        const at = offset + position;
        for (let anchor = lists[listAt(position)]; anchor; anchor = anchor.next) {
          if (!standsAt(text, at, anchor.codes)) continue;
          if (fresh) resumeAt.fill(0);
          fresh = false;
          const { rule, ruleIndex } = anchor;
          if (at >= (resumeAt[ruleIndex] ?? 0)) resumeAt[ruleIndex] = rule.read(scan, at);
        }
      }
    }
  };
}
