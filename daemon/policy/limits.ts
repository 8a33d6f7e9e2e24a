const KB = 1024;

/** The limits of judging. A call past one of the first four gets `ask`. */
export const LIMITS = {
  commandLength: 256 * KB,
  /** Commands in one call, counting each turn of a loop and each call of a function. */
  commands: 10_000,
  /** Substitutions, functions, wrappers and inner shells, one inside another. */
  depth: 48,
  /** All the text that one call's expansions may come to. */
  expandedLength: 4096 * KB,
  /** A loop is followed through this many of its values, and once more with an unknown one. */
  loopValues: 32,
  /** What is read of a file that a call writes, or of a downloaded one that it reads. */
  contentLength: 256 * KB,
  /** What is read of one untrusted result. */
  resultLength: 4096 * KB,
  /** How many origins are kept for the data that passes through one command. */
  sources: 32,
  hosts: 32,
  /** Files of one call that are followed into later ones. */
  files: 256,
  /** A request's own text counts as an upload from this length on. */
  uploadedTextLength: 600,

  /** Fingerprints of one text, and of those, the ones for lines that name no known program. */
  cues: 4096,
  lineCues: 512,
  /** A command is told from others by this many words, options aside. */
  cueWords: 4,
  /** A shorter command, such as `npm test`, is nobody's in particular unless it is dangerous. */
  shortestCommandCue: 12,
  /** What a session remembers. The oldest goes first. */
  sessionCues: 65_536,
  sessionNotes: 8192,

  approvalMs: 10 * 60_000,
};
