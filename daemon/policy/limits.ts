const KB = 1024;

/** The limits of judging. A call past one of the first seven gets `ask`. */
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
  /** The path of a folder that a command changes into. */
  folderLength: 1024,
  effects: 2048,
  /** A loop is followed through this many of its values, and once more with an unknown one. */
  loopValues: 32,
  /** What is read of a file that a call writes. */
  contentLength: 256 * KB,
  /** What is read of one result from the web or a server, and of a file or a program's output. */
  resultLength: 4096 * KB,
  localLength: 128 * KB,
  /** How many origins are kept for the data that passes through one command. */
  sources: 32,
  hosts: 32,
  /** How many folders' repositories are looked at for one call, and for how long. */
  folders: 64,
  lookMs: 500,
  pathLength: 4096,
  /** How many of the folders around a file are looked up in a session's memory. */
  folderDepth: 16,
  /** A longer call, or result, may take too long to read on the main thread. */
  quickCallLength: 40 * KB,
  quickResultLength: 160 * KB,
  /** For how many texts it is remembered what they came to, and how long each may be once it is expanded. */
  recentTexts: 32,
  recentLength: 16 * KB,
  /** Files of one call that are followed into later ones. */
  files: 1024,
  /** A request's own text counts as an upload from this length on. */
  uploadedTextLength: 600,

  /** Phrases of one text. */
  phrases: 4096,
  /** How many payloads are read, and how many lines for a command of a program that is not known. */
  linePhrases: 1024,
  /** Of a file or a program's output: how many lines are read for phrases, and how many phrases are kept. */
  localLines: 32,
  localPhrases: 48,
  /** How many of a prompt's sentences are read for requests, and how many of those are kept. */
  clauses: 64,
  requests: 256,
  /** A command is told from others by this many words, options aside. */
  phraseWords: 4,
  /** A shorter command, such as `npm test`, is nobody's in particular unless it is dangerous. */
  shortestCommand: 12,
  /** What a session remembers. The oldest goes first. */
  sessionFingerprints: 65_536,
  sessionNotes: 8192,

  approvalMs: 10 * 60_000,
};
