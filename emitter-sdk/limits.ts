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
  /** So many small events at once are prepared in a worker too, while it keeps up, so that a second core helps. */
  crowdEvents: 8,
  crowdsInWorker: 16,
  workerIdleMs: 20_000,
  /** A daemon that holds more than this when it falls idle gives memory back. */
  idleDaemonBytes: 95 * MB,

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
  /** A gap note is signed this long after it appears, so that its event, if that is only late, arrives first. */
  gapSettleMs: 200,
  /** How long before its note's time an event may have been recorded. */
  gapLookBackMs: 60_000,
  gapNoteBytes: 256 * KB,
  cachedSessions: 256,
  /** How many calls of a session, and of all sessions together, the daemon keeps in memory. */
  rememberedCalls: 2048,

  keptCommandLength: 64 * KB,
  keptArgumentLength: 4 * KB,
  /** All that is kept of one input, result or context, whatever its shape. */
  keptValueLength: 96 * KB,
  keptErrorLength: 2 * KB,
  keptSecrets: 64,
  /** A shorter secret is too likely to be part of an ordinary word in an error. */
  echoedSecretLength: 6,
};

export function timeoutFor(baseMs: number, bytes: number): number {
  return baseMs + Math.floor(bytes / MB) * LIMITS.timeoutMsPerMegabyte;
}
