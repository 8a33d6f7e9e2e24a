const KB = 1024;
const MB = 1024 * KB;

/** The limits and defaults of recording. It imports nothing, so that the native hook can. */
export const LIMITS = {
  /** The largest event that gets a receipt. */
  eventBytes: 64 * MB,
  /** The deepest nesting of arrays and objects in an event. */
  eventDepth: 512,
  /** The longest session id, call id, tool name or event name. */
  nameLength: 1024,
  /** From this size on an event is prepared in a worker, so that it stalls nobody else. */
  workerEventBytes: MB,
  /** So is a smaller one that is not done in this time, and a millisecond more for each so many of its bytes. */
  mainThreadMs: 20,
  mainThreadBytesPerMs: 40 * KB,
  /** More than there can be huge events in memory, so that a merely large one finds a worker free. */
  workers: 6,
  /** So many small events at once are prepared in a worker too, while it keeps up, so that a second core helps. */
  batchEvents: 8,
  batchesInWorker: 16,
  workerIdleMs: 20_000,
  /** A daemon that holds more than this when it falls idle gives memory back. */
  idleDaemonBytes: 90 * MB,

  /** How long the hook waits for an acknowledgement, before the allowance for size. */
  hookTimeoutMs: 3000,
  /** How long the library waits, before the allowance for size. */
  emitTimeoutMs: 10_000,
  timeoutMsPerMegabyte: 500,
  /** What one client may have sent or queued without an acknowledgement. */
  clientBytes: 256 * MB,
  clientEvents: 250_000,

  /** The daemon stops reading from a connection that has this many requests unanswered. */
  connectionRequests: 256,
  connectionBytes: 8 * MB,
  /** Large events wait their turn while the daemon holds this much of them. Small ones never wait for that. */
  largeEventsBytes: 160 * MB,
  /** How long a connection may stay silent in the middle of a frame. */
  stalledFrameMs: 10_000,
  batchReceipts: 256,
  batchBytes: 8 * MB,
  /** The checkpoint file is at most this much older than the store. */
  checkpointFileMs: 500,
  /** How long after a commit the daemon looks for receipts to index, and how long once that has failed. */
  searchIndexMs: 2000,
  searchIndexRetryMs: 600_000,
  /** How far indexing falls behind in a burst of events, before it takes its share of the processor. */
  unindexedReceipts: 100_000,
  /** How often the daemon looks for gap notes, and whether its home is still there. */
  tickMs: 400,
  /** How long `daemon status` waits for a backlog of gap notes to be signed. */
  statusWaitMs: 3000,
  /** How many events that it could not store the daemon remembers one by one. */
  refusedEvents: 100_000,
  /** How long before its note's time an event may have been recorded. */
  gapLookBackMs: 60_000,
  gapNoteBytes: 256 * KB,
  cachedSessions: 256,
  /** How many calls of a session the daemon can find the endings of, and how many that have ended it still knows. */
  openCalls: 100_000,
  endedCalls: 256,
  /** How many of a session's latest receipts, and of its open calls, are read back after a restart. */
  restoredReceipts: 1024,

  keptCommandLength: 64 * KB,
  keptArgumentLength: 4 * KB,
  /** All that is kept of one input, result or context, whatever its shape. */
  keptValueLength: 96 * KB,
  /** Of a prompt, a reply, or any other member of a receipt's content. */
  keptContentLength: 256 * KB,
  /** Of the end of a check's output. */
  keptOutputLength: 4 * KB,
  keptErrorLength: 2 * KB,
  keptSecrets: 64,
  keptActions: 256,
  /** How many of the paths that a call names the workspace recorder is told of. */
  namedPaths: 256,
  /** A shorter secret is too likely to be part of an ordinary word in an error. */
  echoedSecretLength: 6,
};

export function timeoutFor(baseMs: number, bytes: number): number {
  return baseMs + Math.floor(bytes / MB) * LIMITS.timeoutMsPerMegabyte;
}
