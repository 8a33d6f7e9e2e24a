/** The timing of what is sent to any destination. */
export const OUTBOX = {
  /** Receipts that come within this time of each other travel together. */
  gatherMs: 250,
  firstRetryMs: 500,
  longestRetryMs: 30_000,
  /** The longest pause that a destination can ask for. */
  longestPauseMs: 3_600_000,
  /** A cursor is saved this long after it has moved, so that sending does not compete with recording for the disk. */
  saveCursorMs: 60_000,
  /** How long a stop waits for the last receipts to go out, to all destinations together. */
  stopWaitMs: 10_000,
  /** What a destination that is failing gets of that, to show that it is back. */
  lastTryMs: 1000,
  stopPollMs: 5,
};
