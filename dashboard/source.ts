// What the dashboard shows: a home's store as it grows, or a file of evidence that has verified.

import type { ChainCheck } from "../features/verify/index.ts";
import type { Database } from "../store/database.ts";
import type { ChainState } from "./chain-watch.ts";

export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** What a page polls for. */
export interface State {
  receipts: number;
  span?: { first: number; last: number };
  /** Why the store can't be read. */
  problem?: string;
  /** `unsignedGaps` are missed events in the journal, which no daemon has signed yet. */
  home?: { daemonRuns: boolean; unsignedGaps: number; chain: ChainState };
  file?: { isConfirmed: boolean; headline: string; extent: string } & Pick<ChainCheck, "notes" | "not_checked">;
}

export interface Source {
  read<Result>(use: (database: Database) => Promise<Result>): Promise<Result>;
  state(checksAgain?: boolean): Promise<State>;
  /** Checks some receipts here and now, unless all were. A flaw goes into the state, so that every view tells of it. */
  check(sequences: number[]): Promise<ChainCheck | undefined>;
  close(): Promise<void>;
}

/** What an answer to the page is made from. */
export interface Context {
  source: Source;
  /** The page no longer waits for it. */
  signal: AbortSignal;
}
