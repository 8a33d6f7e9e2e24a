const KB = 1024;
const MB = 1024 * KB;
const MINUTE_MS = 60_000;

export const CHANGES = {
  /** How long a call waits for a look that is under way. With the time of the hook itself, that stays within 300 ms. */
  callWaitMs: 275,
  /** How long after a call its look begins. By then the agent is waiting for its model. */
  lookDelayMs: 20,
  /** How long the start of a session waits for its first look. Less than a hook waits for its answer. */
  startWaitMs: 2000,
  /** How long a call waits to learn what it would discard. Of a repository with more such files, that stays unknown. */
  inspectWaitMs: 1000,
  unsavedFiles: 10_000,
  /** How long the end of a turn or a session waits for its last look. */
  endWaitMs: 1000,
  /** How long a command that needs the whole chain, or the daemon's stop, waits for the looks under way. */
  catchUpMs: 10_000,
  /** How long a recorder may take to start, and to find a daemon again that has gone. */
  connectMs: 30_000,
  /** A recorder that has died is started again at most this often. */
  restartMs: 10_000,
  lookTimeoutMs: 2 * MINUTE_MS,
  sessions: 256,
  openCalls: 1024,

  /** A session that does not say that it has ended is over once it has been silent for this long. */
  silenceMs: {
    clientGone: 5000,
    clientAlive: 720 * MINUTE_MS,
    clientUnknown: 120 * MINUTE_MS,
    neverStarted: 15 * MINUTE_MS,
  },
  tickMs: 500,
  /** A call with no ending is no longer taken to be at work after this time. */
  longestCallMs: 30 * MINUTE_MS,
  /** The kernel stamps files by a clock that lags by up to this much. */
  clockLagMs: 10,

  /** How many repositories are looked at for one call or folder, submodules included. */
  repositories: 16,
  /** A look fails where more files than this differ from `HEAD`. */
  dirtyFiles: 50_000,
  /** How many moves of `HEAD` between two looks can be told. */
  reflogEntries: 256,
  /** A larger file is not read, and so has no id. */
  hashedFileBytes: 100 * MB,
  /** A larger file gets no diff. */
  diffedFileBytes: MB,
  /** How much text of uncommitted files is held for each repository, to compare later versions with. */
  heldTextBytes: 8 * MB,
  /** Where more lines than this have to be added or removed among lines that both versions have, all count as changed. */
  diffEdits: 2000,
  /** A file that was renamed and edited at once is looked for among this many pairs. */
  renamePairs: 400,
  /** How many written and removed lines one receipt has fingerprints of. */
  fingerprintedLines: 50_000,
  /** How many replaced versions of files are remembered in each repository, to know one that is put back. */
  formerVersions: 10_000,
  changesPerReceipt: 1000,
};
