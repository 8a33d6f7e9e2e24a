import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect } from "node:net";
import { messageOf } from "../emitter-sdk/errors.ts";
import { extentOf } from "../store/entries.ts";
import { timeSpanOf } from "../store/views/scope.ts";
import type { ChainState } from "./chain-watch.ts";
import { type Context, HttpError, reading } from "./reading.ts";

/** What a page polls for. */
export interface State {
  receipts: number;
  span?: { first: number; last: number };
  /** Why the store can't be read. */
  problem?: string;
  daemonRuns: boolean;
  /** Missed events in the journal, which no daemon has signed yet. */
  unsignedGaps: number;
  chain: ChainState;
}

async function isListening(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

export async function stateOf({ paths, chain, unsignedGaps }: Context): Promise<State> {
  const store: Pick<State, "receipts" | "span" | "problem"> = await reading(paths, async (database) => ({
    receipts: (await extentOf(database)).last,
    span: await timeSpanOf(database),
  })).catch((error: unknown) => ({ receipts: 0, problem: error instanceof HttpError ? undefined : messageOf(error) }));
  // A store that is gone, where its checkpoint is not, was not merely never begun.
  const hasChain = store.receipts > 0 || existsSync(paths.checkpoint);
  return {
    ...store,
    daemonRuns: await isListening(paths.emitSocket),
    unsignedGaps: unsignedGaps(),
    chain: hasChain ? chain.stateAt(store.receipts) : {},
  };
}
