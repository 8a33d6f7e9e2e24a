import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect } from "node:net";
import { wordsFor } from "../common/failure-words.ts";
import type { Paths } from "../emitter-sdk/paths.ts";
import { unsignedNotes } from "../features/gaps/index.ts";
import { type ChainCheck, checkScope } from "../features/verify/index.ts";
import type { Database } from "../store/database.ts";
import { extentOf } from "../store/entries.ts";
import { isOfOlderFormat, openStore } from "../store/open.ts";
import { formatOf, STORE_FORMAT } from "../store/schema.ts";
import { timeSpanOf } from "../store/views/scope.ts";
import { ChainWatch } from "./chain-watch.ts";
import { HttpError, type Source, type State } from "./source.ts";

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

export class HomeSource implements Source {
  readonly #paths: Paths;
  readonly #chain: ChainWatch;
  /** A store of an older format takes long to open, so that is done once. */
  #older: Database | undefined;

  constructor(paths: Paths) {
    this.#paths = paths;
    this.#chain = new ChainWatch(paths.home);
  }

  /** A connection for each job: so jobs run side by side, and a store that appears or is restored later is seen. */
  async read<Result>(use: (database: Database) => Promise<Result>): Promise<Result> {
    const { store } = this.#paths;
    if (this.#older && (await formatOf(this.#older, store)) < STORE_FORMAT) return use(this.#older);
    const database = await openStore(store);
    if (!database) throw new HttpError(404, "Nothing is recorded yet.");
    if (isOfOlderFormat(database) && !this.#older) return use((this.#older = database));
    return use(database).finally(() => database.close());
  }

  async state(checksAgain = false): Promise<State> {
    if (checksAgain) this.#chain.checkAgain();
    const store: State = await this.read(async (database) => ({
      receipts: (await extentOf(database)).last,
      span: await timeSpanOf(database),
    })).catch((error: unknown) => ({ receipts: 0, problem: error instanceof HttpError ? undefined : wordsFor(error) }));
    // A store that is gone, where its checkpoint is not, was not merely never begun.
    const hasChain = store.receipts > 0 || existsSync(this.#paths.checkpoint);
    const chain = hasChain ? this.#chain.stateAt(store.receipts) : {};
    const daemonRuns = await isListening(this.#paths.emitSocket);
    return { ...store, home: { daemonRuns, unsignedGaps: unsignedNotes(this.#paths), chain } };
  }

  async check(sequences: number[]): Promise<ChainCheck> {
    const result = await checkScope(this.#paths, { sequences });
    if (!result.valid) this.#chain.noteFlaw(result);
    return result;
  }

  async close(): Promise<void> {
    this.#chain.close();
    await this.#older?.close();
  }
}
