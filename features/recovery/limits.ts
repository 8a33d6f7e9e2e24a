const MB = 1024 * 1024;

/** The limits and defaults of reading transcripts. */
export const READING = {
  /** A longer line, or a larger file that is one JSON value, is reported as unreadable. */
  lineBytes: 256 * MB,
  chunkBytes: MB,
  /** What one request holds, unless a single call is larger, and how many may await their answers. */
  requestBytes: 4 * MB,
  requests: 8,
  /** From this size on, the daemon prepares a request in a worker while it signs the one before. */
  workerBytes: 16 * 1024,
  /** What may wait for an ending, or for the rest of its session. Past this, it is taken as it stands. */
  waitingCalls: 10_000,
  waitingBytes: 256 * MB,
  /** How many receipts of the same name are tried for a call whose time fits none. */
  triedOutOfTime: 256,
  /** With no sign of its client's process, a call that has no result counts as in flight for this long. */
  inFlightMs: 24 * 60 * 60_000,
  /** How long the hook that reports a refused call may lag behind the transcript. */
  refusalLagMs: 2000,
  /** How long that of a prompt or a reply may. It may have to start the daemon. */
  turnLagMs: 30_000,
  /** How long after its result a call that a fork repeats may have been recorded. */
  copyLagMs: 1000,
  /** A last line that is cut short is still being written if its file changed within this time. */
  writingMs: 60_000,
  /** How far the time of a file may be behind the clock. */
  fileClockMs: 60_000,
  /** How many unreadable lines are named. The rest are counted. */
  namedProblems: 20,
};
