import type { LooseWord } from "./looks.ts";

/** A stretch of text to mask. */
export interface Span {
  start: number;
  end: number;
  kind: string;
  /** The credential, freed of the quoting and encoding of this one place. */
  value: string;
  /** Put around the mask where it replaces a bare JSON number. */
  quote?: string;
  /** Known by its own shape, so its kind is a better label than a name nearby. */
  byShape?: boolean;
}

/** Something that hides a secret or its name from the rules until it is decoded. */
export interface Encoding {
  anchors: readonly string[];
  pattern: RegExp;
  /** What a match stands for. A colour code stands for nothing. */
  decode?: (encoded: string) => string;
}

/** One text being searched, and what has been found in it so far. */
export class Scan {
  readonly text: string;
  readonly spans: Span[] = [];
  /** For each encoding that has been met, the stretches of text that hold it, in order. */
  encoded: Map<Encoding, [start: number, end: number][]> | undefined;
  /** Unquoted values that start before here lie in a long word that has been read already. */
  longWordUntil = 0;
  /** Long words have been looked for up to here. */
  wordsReadUntil = 0;
  /** The start of the last of them that mixes letters and digits, or letter cases. */
  lastMixedWord = -1;
  /** The words near hints that could be secrets, in order, and how far they have been looked for. */
  looseWords: LooseWord[] | undefined;
  looseWordsUntil = 0;
  /** The rows of the last table lie between these, so a name there heads no column. */
  rowsFrom = 0;
  rowsUntil = 0;
  /** A private key has been read up to here. */
  keyReadUntil = 0;
  /** A collection under a secret name has been read up to here. */
  collectionUntil = 0;
  /** Kubernetes manifests have been read up to here. */
  manifestReadUntil = 0;
  /** Each quote before here is closed on its own line. */
  pairedUntil = 0;
  /** Whether a quote that is never closed stopped `pairedUntil` for good. */
  unpaired = false;

  constructor(text: string) {
    this.text = text;
  }

  add(start: number, end: number, kind: string, value = this.text.slice(start, end)): void {
    if (end > start) this.spans.push({ start, end, kind, value });
  }

  /** Runs a sticky pattern at a position. */
  match(pattern: RegExp, at: number): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(this.text);
  }

  has(pattern: RegExp, at: number): boolean {
    pattern.lastIndex = at;
    return pattern.test(this.text);
  }

  /** The end of a sticky pattern's match, or `at` if it has none. */
  skip(pattern: RegExp, at: number): number {
    return this.has(pattern, at) ? pattern.lastIndex : at;
  }
}

export interface Rule {
  /** Texts of three or more characters, in any letter case, at which the rule is tried. */
  anchors: readonly string[];
  /** Adds what it finds, and returns the position before which it need not be tried again. */
  read(scan: Scan, at: number): number;
}

export const BACKSLASH = 0x5c;

/** Set, it makes an ASCII letter lower case, and leaves a digit as it is. */
export const CASE_BIT = 0x20;

/** Regex source: a backslash run, as JSON puts before a quote at up to six levels of nesting. */
export const ESCAPES = String.raw`\\{0,63}`;

/** Regex source: a quote at any of those levels. */
export const QUOTE = `${ESCAPES}["']`;

/** Regex source: the end of a line, raw or as JSON spells it. */
export const LINE_BREAK = String.raw`(?:\r?\n|(?:\\{1,8}r)?\\{1,8}n)`;

/** Regex source: a terminal colour or cursor code, raw or as a program or JSON spells it. */
export const COLOUR = String.raw`(?:\x1b|\\{1,16}(?:u001[bB]|x1[bB]|033|e)|\^\[)(?:\[[\d;:?]{0,40}[A-Za-z]|\(B)`;

/** Builds a sticky pattern from a raw template. */
export function sticky(parts: TemplateStringsArray, ...sources: (string | number)[]): RegExp {
  return new RegExp(String.raw(parts, ...sources), "y");
}

/** Matches where a word may begin: not after a letter or digit, unless that ends an escape or a colour code. */
export const WORD_START = sticky`(?<![A-Za-z0-9])|(?<=\\[nrtbfv0]|\\u[\da-fA-F]{4}|\\x[\da-fA-F]{2}|%(?:25)?[\da-fA-F]{2}|\[[\d;]{0,40}[mK])`;
