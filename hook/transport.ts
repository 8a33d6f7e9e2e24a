export interface Exchange {
  socketPath: string;
  chunks: Buffer[];
  /** For sending and receiving together. */
  timeoutMs: number;
  /** Takes what arrives, and returns true once it needs no more. */
  onData: (chunk: Buffer) => boolean;
}

/** `over`: `onData` has enough, or the other side has hung up. */
export type Ending = "over" | "unreachable" | "timeout";

/** The one part of the hook that differs between its builds. The socket stays open: the process is about to exit. */
export type Transport = (exchange: Exchange) => Promise<Ending>;

/** A transport waits no longer than this between two calls of `tick`. */
export const TICK_MS = 100;

/** Counts only the time in which this process ran. One that was suspended has not been kept waiting by the daemon. */
export class Countdown {
  private leftMs: number;
  private tickedAt = performance.now();

  constructor(ms: number) {
    this.leftMs = ms;
  }

  /** False once the time is up. */
  tick(): boolean {
    const now = performance.now();
    this.leftMs -= Math.min(now - this.tickedAt, 2 * TICK_MS);
    this.tickedAt = now;
    return this.leftMs > 0;
  }
}
