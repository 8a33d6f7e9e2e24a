const MB = 1024 * 1024;

/** The names, limits and defaults of the fleet. */
export const FLEET = {
  stream: "RECEIPTS",
  /** Followed by the machine's id. */
  subjectPrefix: "receipts.",
  timeoutMs: 10_000,
  /** A machine hangs up after this long without news, since an open connection keeps both sides pinging. */
  lingerMs: 60_000,
  messageReceipts: 512,
  /** Of a message once it is unpacked. */
  messageBytes: 16 * MB,
  /** A receipt is not cut into parts shorter than this. */
  shortestPart: 64,
  quietAfter: "24h",
  /** How many separate pieces of one machine's chain the reader follows. A sound chain is one piece. */
  pieces: 256,
  /** How many of a machine's latest failures, egresses and verdicts are remembered, to count each call once. */
  countedCalls: 256,
  /** The reader saves its progress after this many receipts or messages. */
  savedEvery: 4000,
  /** A larger receipt counts as several toward that. */
  usualReceiptBytes: 8192,
  /** How long a command waits for another that is using the reader's state. */
  lockWaitMs: 60_000,
};
