import { PROXY_LIMITS } from "./limits.ts";

/** One inert line on stderr. A client that never reads that must not make the proxy grow. */
export function warn(text: string): void {
  if (process.stderr.writableLength > PROXY_LIMITS.unreadWarningBytes) return;
  process.stderr.write(`receipts: ${text.replace(/\p{C}/gu, "?")}\n`);
}
