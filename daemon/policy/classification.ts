// What classifying hands to judging. It is plain, bounded and never stored, and has text only as keyed fingerprints.
import type { Note } from "./memory.ts";

/** A file, and then the folders that hold it, innermost first. */
export type FileKeys = string[];

/** One effect of a call. */
export interface Finding {
  /** The rules over that effect, less those that an exception lifts. */
  rules: string[];
  /** The phrases of the command and of what feeds it, and the files that it takes data from. */
  evidence: string[];
  /** The ways in which the user could have asked for it. Each needs all of its members. */
  requests: string[][];
  /** The same, by a word for such things in general. A result that gives orders may lean on that. */
  looseRequests?: string[][];
  isUsual?: boolean;
  unlessCreated?: FileKeys;
  ifBegunIn?: string[];
}

/** A file or folder that a call writes. */
export interface FileChange {
  file: FileKeys;
  /** `whole`: nothing is left of what it held. `new`: there was nothing. `move`: it was somewhere else before. */
  how: "part" | "over" | "whole" | "new" | "move";
  /** Of its text, and of the commands that it comes from. */
  phrases: string[];
  /** What running it would do. */
  findings: Finding[];
  /** The files that it is made from, or runs. */
  origins: FileKeys[];
  holds?: "download" | "secret";
}

export interface CallSummary {
  phrases: string[];
  findings: Finding[];
  /** The rules that the user's exceptions lift for the call as a whole. */
  excused: string[];
  writes: FileChange[];
  /** Files from before the call: those that it runs, those that it builds by, and those that it sends. */
  runs: FileKeys[];
  builds: FileKeys[];
  sends: string[];
}

export interface Classification {
  cwd: string | undefined;
  /** Of a start, unless classifying it failed, and of an ending that wrote files. */
  summary?: CallSummary;
  note: Note;
  /** The files whose text the result shows. It is untrusted if the session turns out to have downloaded one. */
  shownFiles?: FileKeys[];
}
