export interface Exchange {
  socketPath: string;
  chunks: Buffer[];
  /** For connecting, sending and receiving together. */
  timeoutMs: number;
  /** Takes what arrives, and returns true once it needs no more. */
  onData: (chunk: Buffer) => boolean;
}

/** `over`: `onData` has enough, or the other side has hung up. */
export type Ending = "over" | "unreachable" | "timeout";

/** The one part of the hook that differs between its builds. The socket stays open: the process is about to exit. */
export type Transport = (exchange: Exchange) => Promise<Ending>;
