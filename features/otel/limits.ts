/** The limits of exporting spans. */
export const OTEL = {
  /** How many receipts are looked at for one request, which has at most as many spans. */
  batchReceipts: 512,
  timeoutMs: 10_000,
  /** How much is read of a collector's reply, and kept of its reason for a refusal. */
  replyBytes: 1024 * 1024,
  reasonLength: 500,
  /** Of the arguments or the error in a span. */
  textLength: 4096,
};
