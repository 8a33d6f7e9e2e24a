const KB = 1024;

/** The limits of judging. A call past one of the first five gets `ask`. */
export const LIMITS = {
  commandLength: 256 * KB,
  /** Commands in one call, counting each turn of a loop and each call of a function. */
  commands: 5000,
  /** Substitutions, functions, wrappers and inner shells, one inside another. */
  depth: 48,
  /** All the text that one call's expansions may come to. */
  expandedLength: 4096 * KB,
  /** A command line's length times its substitutions. */
  parsingWork: 16 * KB * KB,
  /** A loop is followed through this many of its values, and once more with an unknown one. */
  loopValues: 32,
  /** What is read of a file that a call writes, or of a downloaded one that it reads. */
  contentLength: 256 * KB,
  /** What is read of one untrusted result. */
  resultLength: 4096 * KB,
  /** How many origins are kept for the data that passes through one command. */
  sources: 32,
  hosts: 32,
  /** How many folders' repositories are looked at for one call, and for how long. */
  folders: 64,
  lookMs: 500,
  pathLength: 4096,
  /** A longer result takes too long to read on the main thread. */
  quickProseLength: 256 * KB,
  /** Files of one call that are followed into later ones. */
  files: 1024,
  /** A request's own text counts as an upload from this length on. */
  uploadedTextLength: 600,

  /** Fingerprints of one text. */
  cues: 4096,
  /** How many payloads are read, and how many lines for a command of a program that is not known. */
  lineCues: 1024,
  /** A command is told from others by this many words, options aside. */
  cueWords: 4,
  /** A shorter command, such as `npm test`, is nobody's in particular unless it is dangerous. */
  shortestCommandCue: 12,
  /** What a session remembers. The oldest goes first. */
  sessionCues: 65_536,
  sessionNotes: 8192,

  approvalMs: 10 * 60_000,
};
