const KB = 1024;
const MB = 1024 * KB;

export const PROXY_LIMITS = {
  /** Forwarded bytes are read for recording this much later, so that no call waits for that. */
  recordAfterMs: 20,
  /** Or as soon as this many have gathered. */
  unreadBytes: 4 * MB,
  /** With this much unacknowledged, reading pauses until the daemon has caught up by half. */
  backlogBytes: 64 * MB,
  backlogReports: 16_384,
  /** A report waits this much longer for each that is ahead of it, so that a busy daemon is not taken for a hung one. */
  timeoutMsPerReport: 25,
  /** A daemon that has acknowledged nothing for this long is not waited for, by a backlog or after a signal. */
  daemonSilenceMs: 1500,
  /** Past this, the oldest open request ends as unobserved. */
  openRequests: 65_536,
  /** A message with more arrays and objects than this is only summarized. */
  parsedContainers: 500_000,
  /** What is kept of a message past the size limit, and of each string in it. */
  summaryBytes: MB,
  summaryStringBytes: KB,
  toolListBytes: 32 * MB,
  /** Tool lists that the daemon has missed are sent again. */
  unsentToolLists: 4,
  resendMs: 500,
  /** Each unreadable line is a gap, up to this many in a second. A gap note costs a flush of the disk. */
  unreadableGapsPerSecond: 16,

  /** How long `--start` waits for the daemon. After a failure it pauses, twice as long each time. */
  daemonStartMs: 20_000,
  firstStartPauseMs: 1000,
  longestStartPauseMs: 300_000,

  /** How long messages that need no receipt keep their place behind a call that is held. */
  keepOrderMs: 250,
  heldBytes: 16 * MB,
  heldLines: 1024,
  /** The proxy's own warnings are dropped while this much of stderr is unread. */
  unreadWarningBytes: MB,

  /** From the client's leaving to SIGTERM: with no call open, with one, and while the client is still reading. */
  idleGraceMs: 2000,
  busyGraceMs: 5000,
  readingGraceMs: 30_000,
  /** From SIGTERM to SIGKILL, once the client has left. The official SDK kills the proxy itself after 2 s. */
  killAfterMs: 1500,
  /** How long a process that the server left behind may keep its output open. */
  lingerMs: 1000,
};
