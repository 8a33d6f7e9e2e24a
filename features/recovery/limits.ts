const MB = 1024 * 1024;

/** The limits and defaults of reading transcripts. */
export const READING = {
  /** A longer line is reported as unreadable. */
  lineBytes: 256 * MB,
  chunkBytes: MB,
  /** What is compared with the store at once, unless a single call is larger. */
  batchCalls: 512,
  batchBytes: 4 * MB,
  /** The calls of one session that may wait for their ending. Past this, the oldest is taken as it stands. */
  waitingCalls: 10_000,
  waitingBytes: 256 * MB,
  /** With no sign of its client's process, a call that has no result counts as in flight for this long. */
  inFlightMs: 24 * 60 * 60_000,
  /** How long the hook that reports a refused call may lag behind the transcript. */
  refusalLagMs: 2000,
  /** A last line that is cut short is still being written if its file changed within this time. */
  writingMs: 60_000,
  /** How far the time of a file may be behind the clock. */
  fileClockMs: 60_000,
  /** How many unreadable lines are named. The rest are counted. */
  namedProblems: 20,
};
