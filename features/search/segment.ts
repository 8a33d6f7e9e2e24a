// What the index has of a segment: for each kind of term, a line for each different term with the calls that have it.
import { SEGMENT_RECEIPTS } from "../../store/search-index.ts";
import { type Probe, type Query, TERM_KINDS } from "./query.ts";
import { pack, unpack } from "./sections.ts";

/** A call with more text than this is not indexed, so that a row's size has a bound. */
const INDEXED_CALL_LENGTH = 64 * 1024;

/** `unindexed` lists the calls that are too large or damaged. They are candidates in every search. */
const SECTIONS = ["unindexed", ...TERM_KINDS] as const;
type Section = (typeof SECTIONS)[number];

/** Bytes that UTF-8 never has, so that no term needs escaping. */
const [TERM_END, LINE_END] = ["\xfe", "\xff"];

const ZERO = "0".charCodeAt(0);

const asBytes = (text: string): string => Buffer.from(text).toString("latin1");
const fromBytes = (bytes: string): string => Buffer.from(bytes, "latin1").toString();

/** A call is known by its offset in the segment. A list has each as its distance from the one before, and a comma. */
const listOf = (offsets: number[]): string =>
  offsets.map((offset, at) => `${offset - (offsets[at - 1] ?? 0)},`).join("");

/** Has a 1 at the offset of each call in it. */
type CallSet = Uint8Array;

/** Of the list that begins at `start`. Splitting it would take several times as long. */
function addListed(text: string, start: number, calls: CallSet): void {
  for (let [at, offset, distance] = [start, 0, 0]; at < text.length && text[at] !== LINE_END; at += 1) {
    if (text[at] === ",") {
      offset += distance;
      distance = 0;
      calls[offset] = 1;
    } else distance = 10 * distance + text.charCodeAt(at) - ZERO;
  }
}

export class SegmentBuilder {
  readonly #sections = TERM_KINDS.map(() => new Map<string, number[]>());
  readonly #unindexed: number[] = [];

  /** In the order of the chain. `terms` are in the order of `TERM_KINDS`, and absent for a damaged call. */
  add(sequence: number, terms: string[][] | undefined): void {
    const offset = sequence % SEGMENT_RECEIPTS;
    if (!terms || terms.flat().reduce((sum, term) => sum + term.length, 0) > INDEXED_CALL_LENGTH) {
      this.#unindexed.push(offset);
      return;
    }
    this.#sections.forEach((section, at) => {
      for (const term of terms[at] ?? []) {
        const offsets = section.get(term);
        if (!offsets) section.set(term, [offset]);
        else if (offsets.at(-1) !== offset) offsets.push(offset);
      }
    });
  }

  finish(): Buffer {
    const sections = this.#sections.map((section) =>
      [...section].map(([term, offsets]) => asBytes(term) + TERM_END + listOf(offsets) + LINE_END).join(""),
    );
    return pack([listOf(this.#unindexed), ...sections]);
  }
}

function addFound(section: string, { needle, test }: Probe, calls: CallSet): void {
  const wanted = asBytes(needle);
  for (let at = section.indexOf(wanted); at >= 0; ) {
    const [termEnd, lineEnd] = [section.indexOf(TERM_END, at), section.indexOf(LINE_END, at)];
    if (termEnd < 0 || lineEnd < 0) return;
    const term = (): string => fromBytes(section.slice(section.lastIndexOf(LINE_END, at) + 1, termEnd));
    // Otherwise the needle was found in a list.
    if (termEnd < lineEnd && (!test || test(term()))) addListed(section, termEnd + 1, calls);
    at = section.indexOf(wanted, lineEnd + 1);
  }
}

/** The first receipts of the calls that match, and of those that are not indexed. Throws if the body is damaged. */
export function candidatesIn(segment: number, body: Buffer, query: Query): number[] {
  const sections: Partial<Record<Section, string>> = {};
  const section = (name: Section): string => (sections[name] ??= unpack(body, SECTIONS.indexOf(name)));
  const calls: CallSet = new Uint8Array(SEGMENT_RECEIPTS).fill(1);
  for (const probes of query) {
    const found: CallSet = new Uint8Array(SEGMENT_RECEIPTS);
    for (const probe of probes) addFound(section(probe.kind), probe, found);
    for (let offset = 0; offset < SEGMENT_RECEIPTS; offset += 1) if (!found[offset]) calls[offset] = 0;
    if (!calls.includes(1)) break;
  }
  addListed(section("unindexed"), 0, calls);
  const sequences: number[] = [];
  for (let offset = calls.indexOf(1); offset >= 0; offset = calls.indexOf(1, offset + 1))
    sequences.push(segment * SEGMENT_RECEIPTS + offset);
  return sequences;
}

/** Not by their bytes, since versions of Node compress differently. */
export function haveSameTerms(one: Buffer, other: Buffer): boolean {
  try {
    return one.equals(other) || SECTIONS.every((_, at) => unpack(one, at) === unpack(other, at));
  } catch {
    return false;
  }
}
