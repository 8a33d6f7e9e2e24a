import { LIMITS } from "../limits.ts";

/** Its message says why a command line was not read to its end. */
export class PastLimit extends Error {}

/** The work is within the limits, but has to be done again where it holds nobody up. */
export class TooSlow extends Error {}

export const TOO_DEEP = "it is nested too deeply";

/** How deep the parser follows substitutions before it gives up. */
const PARSER_DEPTH = 256;
/** What a node of the syntax and a word cost, counted in characters. */
export const NODE_COST = 32;
export const WORD_COST = 64;

/** Bounds the time that one call can take, with the scripts that it writes and the commands in its code. */
export class Budget {
  commands = 0;
  #characters = 0;
  #parsing = 0;
  readonly #deadline: number | undefined;

  constructor(deadline?: number) {
    this.#deadline = deadline;
  }

  checkTime(): void {
    if (this.#deadline !== undefined && performance.now() > this.#deadline) throw new TooSlow();
  }

  /** Before a text is read in one piece, which can't be interrupted. */
  expectText(length: number, quickLength = LIMITS.quickCallLength): void {
    if (this.#deadline !== undefined && length > quickLength) throw new TooSlow();
    this.checkTime();
  }

  get isSpent(): boolean {
    return (
      this.commands > LIMITS.commands || this.#characters > LIMITS.expandedLength || this.#parsing > LIMITS.parsingWork
    );
  }

  get isSmall(): boolean {
    return this.#characters <= LIMITS.recentLength;
  }

  command(): void {
    this.checkTime();
    if (++this.commands > LIMITS.commands) throw new PastLimit("it has too many commands");
  }

  text(length: number): void {
    this.checkTime();
    this.#characters += length;
    if (this.#characters > LIMITS.expandedLength) throw new PastLimit("it expands to too much text");
  }

  /** The parser reads a text once for each substitution around it, and quotes can hide how those nest. */
  parsing(text: string): void {
    this.expectText(text.length);
    this.text(text.length);
    if (!text.includes("(")) return;
    let [depth, openings] = [0, 0];
    for (const [token] of text.matchAll(/[$<>]\(|\)/g)) {
      if (token === ")") depth = Math.max(depth - 1, 0);
      else [depth, openings] = [depth + 1, openings + 1];
      if (depth > PARSER_DEPTH / 2) throw new PastLimit(TOO_DEEP);
    }
    this.#parsing += text.length * Math.min(openings, PARSER_DEPTH);
    if (this.#parsing > LIMITS.parsingWork) throw new PastLimit("it has too many substitutions for its length");
  }
}
