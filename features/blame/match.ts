// Finds the lines that calls wrote in a file as it is now. Their changes are undone one by one, newest first, so that each
// is looked for among the lines that it had around it. What others have changed since makes that inexact.
import { DISTINCTIVE_LENGTH, FINGERPRINT_LENGTH, type Line, SIGNS, TRIVIAL_SIGNS } from "../changes/index.ts";

/** A line that stands in more places than this is found only through its neighbours. */
const MOST_PLACES = 64;
/** How many lines others may have put between two parts of a hunk that vouch for each other. */
const NEAR_LINES = 16;

interface Node extends Line {
  previous?: Node;
  next?: Node;
  /** Its place in the file as it is now. None for a line that a call has removed. */
  at?: number;
}

interface Token {
  print: string;
  isWritten: boolean;
  isTrivial: boolean;
  wasRepeated: boolean;
  /** The lines that were removed between the one before it and itself. */
  removed: string[];
  node?: Node;
}

/** Tokens from `first` on that are, one for one, lines that follow each other. */
interface Run {
  first: number;
  nodes: Node[];
  weight: number;
}

export function tokensOf(hunk: string): Token[] {
  const tokens: Token[] = [];
  let removed: string[] = [];
  for (let at = 0; at < hunk.length; at += FINGERPRINT_LENGTH + 1) {
    const [sign, print] = [hunk[at], hunk.slice(at + 1, at + 1 + FINGERPRINT_LENGTH)];
    if (sign === SIGNS.removed) {
      removed.push(print);
      continue;
    }
    tokens.push({
      print,
      isWritten: sign === SIGNS.written || sign === SIGNS.repeatedWritten || sign === TRIVIAL_SIGNS.written,
      isTrivial: sign === TRIVIAL_SIGNS.context || sign === TRIVIAL_SIGNS.written,
      wasRepeated: sign === SIGNS.repeatedContext || sign === SIGNS.repeatedWritten,
      removed,
    });
    removed = [];
  }
  return tokens;
}

/** The next line in one direction that is not trivial. */
function neighbourOf(node: Node, side: "previous" | "next"): Node | undefined {
  let near = node[side];
  while (near?.isTrivial) near = near[side];
  return near;
}

export class RewoundFile {
  readonly #places = new Map<string, Set<Node>>();

  constructor(lines: readonly Line[]) {
    let last: Node | undefined;
    for (const [at, line] of lines.entries()) last = this.#insert(line, at, last);
  }

  /** Takes one hunk back, and returns the places of those of the file's lines that it had written. */
  undo(hunk: string): number[] {
    const tokens = tokensOf(hunk);
    const taken = this.#place(tokens.filter(({ isTrivial }) => !isTrivial));
    placeTrivial(tokens, taken);
    // A change that was made on another branch, and is not in this file, has removed nothing from it.
    const isHere =
      tokens.every(({ isWritten }) => !isWritten) || tokens.some(({ isWritten, node }) => isWritten && node);
    for (const [at, token] of isHere ? tokens.entries() : []) this.#putBack(token, tokens[at - 1]);
    const written = tokens.flatMap(({ isWritten, node }) => (isWritten && node ? [node] : []));
    const claimed = tokens.filter((token, at) => isKnownWritten(token, tokens[at - 1], tokens[at + 1]));
    for (const node of written) this.#remove(node);
    return claimed.flatMap(({ node }) => node?.at ?? []);
  }

  /** A line tells where a hunk is as far as it stands in few places, now and then. The file's ends tell little. */
  #weightOf(token: Token | undefined, { length, print }: Node): number {
    const places = (this.#places.get(print)?.size ?? 1) + Number(token?.wasRepeated);
    return length === 0 ? 1 / 2 : 1 / places;
  }

  /** Those that tell enough to count, best first. */
  #runsOf(tokens: Token[]): Run[] {
    const runs: Run[] = [];
    const isSeed = (print: string): boolean => (this.#places.get(print)?.size ?? 0) <= MOST_PLACES;
    for (const [first, { print }] of tokens.entries()) {
      for (const place of (isSeed(print) && this.#places.get(print)) || []) {
        const above = neighbourOf(place, "previous");
        // A run that began further up has this line too.
        if (above && above.print === tokens[first - 1]?.print && isSeed(above.print)) continue;
        const run: Run = { first, nodes: [], weight: 0 };
        for (let node: Node | undefined = place, at = first; node && node.print === tokens[at]?.print; at += 1) {
          run.nodes.push(node);
          run.weight += this.#weightOf(tokens[at], node);
          node = neighbourOf(node, "next");
        }
        if (run.weight >= 1) runs.push(run);
      }
    }
    const whole = runs.find(({ nodes }) => nodes.length === tokens.length);
    if (whole) return [whole];
    for (const run of runs) run.weight += this.#supportFor(run, tokens);
    return runs.sort((one, other) => other.weight - one.weight);
  }

  /** How much of the rest of the hunk lies around a run. That tells lines which were edited from a whole copy of them. */
  #supportFor({ first, nodes }: Run, tokens: Token[]): number {
    const end = first + nodes.length;
    const sides = [
      ["previous", nodes[0], tokens.slice(Math.max(first - NEAR_LINES, 0), first)],
      ["next", nodes.at(-1), tokens.slice(end, end + NEAR_LINES)],
    ] as const;
    let support = 0;
    for (const [side, edge, others] of sides) {
      for (const node of others.length > 0 ? linesBeyond(edge, side) : []) {
        const token = others.find(({ print }) => print === node.print);
        if (token) support += this.#weightOf(token, node);
      }
    }
    return support;
  }

  /** Gives tokens their lines: first by runs that are telling in themselves, then by those that lie beside one. */
  #place(tokens: Token[]): Set<Node> {
    const taken = new Set<Node>();
    const freeOf = ({ first, nodes }: Run): [Token, Node][] =>
      nodes.flatMap((node, at) => {
        const token = tokens[first + at];
        return token && !token.node && !taken.has(node) ? [[token, node]] : [];
      });
    const take = (pairs: [Token, Node][]): void => {
      for (const [token, node] of pairs) taken.add((token.node = node));
    };
    for (const run of this.#runsOf(tokens)) {
      const free = freeOf(run);
      const weight = free.reduce((sum, [token, node]) => sum + this.#weightOf(token, node), 0);
      if (weight > 1 || (weight === 1 && free.every(([, { length }]) => length >= DISTINCTIVE_LENGTH))) take(free);
    }
    for (const side of ["next", "previous"] as const) {
      let last: Node | undefined;
      for (const token of side === "next" ? tokens : tokens.toReversed()) {
        const near = token.node ? [] : linesBeyond(last, side, taken);
        // A common line that is merely near may as well be someone else's.
        const node = near.find(
          (one, far) => one.print === token.print && (far === 0 || this.#weightOf(token, one) === 1),
        );
        if (node) take([[token, node]]);
        last = token.node ?? last;
      }
    }
    return taken;
  }

  #putBack({ removed, node }: Token, before: Token | undefined): void {
    if (removed.length === 0 || (!node && !before?.node)) return;
    let previous = node ? node.previous : before?.node;
    const [above, below] = [
      previous?.isTrivial ? neighbourOf(previous, "previous") : previous,
      previous && neighbourOf(previous, "next"),
    ];
    if (above?.print === removed.at(-1) || below?.print === removed[0]) return;
    for (const print of removed)
      previous = this.#insert({ print, length: DISTINCTIVE_LENGTH, isTrivial: false }, undefined, previous);
  }

  #insert({ print, length, isTrivial }: Line, at: number | undefined, previous: Node | undefined): Node {
    const next = previous?.next;
    const node = { print, length, isTrivial, at, previous, next };
    if (previous) previous.next = node;
    if (next) next.previous = node;
    if (!node.isTrivial) this.#places.set(node.print, (this.#places.get(node.print) ?? new Set<Node>()).add(node));
    return node;
  }

  #remove(node: Node): void {
    const { previous, next } = node;
    if (previous) previous.next = next;
    if (next) next.previous = previous;
    this.#places.get(node.print)?.delete(node);
  }
}

/** A common line counts only beside a line that it had beside it, and a blank one only between two that were written with it. */
function isKnownWritten({ isWritten, node, wasRepeated }: Token, above?: Token, below?: Token): boolean {
  if (!isWritten || !node) return false;
  const neighbours = [node.previous === above?.node ? above : undefined, node.next === below?.node ? below : undefined];
  if (node.length === 0) return neighbours.every((token) => token?.isWritten);
  return !wasRepeated || neighbours.some(Boolean);
}

/** Nearest first, up to one that is taken. */
function linesBeyond(from: Node | undefined, side: "previous" | "next", taken?: Set<Node>): Node[] {
  const lines: Node[] = [];
  for (
    let node = from && neighbourOf(from, side);
    node && !taken?.has(node) && lines.length < NEAR_LINES;
    node = neighbourOf(node, side)
  )
    lines.push(node);
  return lines;
}

/** A trivial line is found only right beside one that has been. */
function placeTrivial(tokens: Token[], taken: Set<Node>): void {
  for (const side of ["next", "previous"] as const) {
    let near: Node | undefined;
    for (const token of side === "next" ? tokens : tokens.toReversed()) {
      if (!token.node && token.isTrivial && near?.print === token.print && !taken.has(near))
        taken.add((token.node = near));
      near = token.node?.[side];
    }
  }
}
